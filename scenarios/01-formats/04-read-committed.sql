.title Statement logging under READ COMMITTED
.question A session with binlog_format=STATEMENT switches to READ COMMITTED and updates an InnoDB table. What goes wrong?

source> CREATE TABLE stock (id INT PRIMARY KEY, n INT);
source> INSERT INTO stock VALUES (10, 0), (30, 0);

.note Transactions are logged in the order of their commits, and the replica runs them one after another. That gives
.note the same result only because gap locks keep others out of the range that a statement has read.
source/a> SET binlog_format = STATEMENT;
source/a> BEGIN;
source/a> UPDATE stock SET n = 1 WHERE id >= 10;
source/b> INSERT INTO stock VALUES (20, 0);
.expect wait
source/a> COMMIT;
.expect consistent

.note READ COMMITTED takes no gap locks, so the server refuses to log a write to InnoDB as a statement.
source/a> SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED;
.fault
source/a> UPDATE stock SET n = 2 WHERE id >= 10;
.expect error 1665

.answer statement-fails: The UPDATE fails with error 1665. READ COMMITTED takes no gap locks, so the statement could change other rows on the replica, and the server refuses to log it.
.fix
.note The fix: use MIXED or ROW, both of which log this UPDATE as rows.
source/a> SET binlog_format = MIXED;
source/a> UPDATE stock SET n = 2 WHERE id >= 10;
.expect binlog 'BEGIN | Update_rows: test.stock | COMMIT'
.expect consistent
