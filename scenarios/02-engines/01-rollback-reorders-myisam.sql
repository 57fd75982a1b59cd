.title A rollback, with MyISAM in the transaction
.question Under STATEMENT, a transaction updates a MyISAM counter and rolls back, after another session has updated the same counter. What goes wrong?

source> CREATE TABLE orders (id INT PRIMARY KEY) ENGINE=InnoDB;
source> CREATE TABLE stats (n INT) ENGINE=MyISAM;
source> INSERT INTO stats VALUES (1);
source/a> SET binlog_format = STATEMENT;
source/b> SET binlog_format = STATEMENT;

.note A transaction's events wait in its session's binlog cache, and reach the binary log when the transaction ends.
source/a> BEGIN;
source/a> INSERT INTO orders VALUES (1);
.note Other sessions see the MyISAM change at once. But the statement waits in the binlog cache, behind the INSERT.
source/a> UPDATE stats SET n = n + 1;
.note Session b multiplies the value that session a wrote, and its UPDATE reaches the binary log first.
source/b> UPDATE stats SET n = n * 10;
.note The rollback cannot undo the MyISAM change, so the whole transaction is logged. The replica works out 1 * 10 + 1.
.fault
source/a> ROLLBACK;
.expect warning 1196
.expect binlog 'BEGIN | UPDATE | COMMIT', 'BEGIN | INSERT | UPDATE | ROLLBACK'
.expect divergence stats

.answer data-differs: The source changed the counter in one order and logged the changes in the other. It has (1 + 1) * 10 = 20, and the replica has 1 * 10 + 1 = 11.
.fix
.note The fix: repair the count, and use ROW, which logs the rows of a MyISAM table as soon as their statement ends.
replica> UPDATE stats SET n = 20;
source/a> SET binlog_format = ROW;
source/a> BEGIN;
source/a> INSERT INTO orders VALUES (1);
source/a> UPDATE stats SET n = n + 1;
source/b> UPDATE stats SET n = n * 10;
source/a> ROLLBACK;
.expect consistent
