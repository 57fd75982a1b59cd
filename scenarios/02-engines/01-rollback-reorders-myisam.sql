.title A rollback, with MyISAM in the transaction

source> CREATE TABLE orders (id INT PRIMARY KEY) ENGINE=InnoDB;
source> CREATE TABLE stats (n INT) ENGINE=MyISAM;
source> INSERT INTO stats VALUES (1);
source/a> SET binlog_format = STATEMENT;
source/b> SET binlog_format = STATEMENT;

.note A transaction's events wait in its connection's cache, and reach the log when it ends.
source/a> BEGIN;
source/a> INSERT INTO orders VALUES (1);
.note MyISAM changes at once, for all to see. But the statement queues in the cache, behind the INSERT.
source/a> UPDATE stats SET n = n + 1;
.note So b builds on a's change, and reaches the log before it.
source/b> UPDATE stats SET n = n * 10;
.note The rollback cannot undo MyISAM, so the whole transaction is logged. The replica works out 1 * 10 + 1.
source/a> ROLLBACK;
.expect warning 1196
.expect binlog 'BEGIN | UPDATE | COMMIT', 'BEGIN | INSERT | UPDATE | ROLLBACK'
.expect divergence stats

.note The fix: repair the count, and use ROW, which logs the rows of an N table as soon as their statement ends.
replica> UPDATE stats SET n = 20;
source/a> SET binlog_format = ROW;
source/a> BEGIN;
source/a> INSERT INTO orders VALUES (1);
source/a> UPDATE stats SET n = n + 1;
source/b> UPDATE stats SET n = n * 10;
source/a> ROLLBACK;
.expect consistent
