.title A trigger that writes to a table with AUTO_INCREMENT
.question After a rollback on the source, an INSERT under STATEMENT fires a trigger that writes to a second table with AUTO_INCREMENT. What goes wrong?

source> CREATE TABLE orders (id INT PRIMARY KEY AUTO_INCREMENT);
source> CREATE TABLE audit (id INT PRIMARY KEY AUTO_INCREMENT, order_id INT);
source> CREATE TRIGGER note AFTER INSERT ON orders FOR EACH ROW INSERT INTO audit (order_id) VALUES (NEW.id);

.note A rollback is not logged, but it uses up an id. The source's counters are now ahead of the replica's.
source> BEGIN;
source> INSERT INTO orders VALUES (NULL);
source> ROLLBACK;

.note Only one AUTO_INCREMENT value is logged with a statement, and that is the order's. The replica numbers the audit
.note row itself.
source> SET binlog_format = STATEMENT;
.fault
source> INSERT INTO orders VALUES (NULL);
.expect warning 1592
.expect divergence audit

.answer data-differs: Only the order's AUTO_INCREMENT value is logged, so the replica numbers the audit row from its own counter. The rollback used up an id on the source only, so the row has id 2 there and id 1 on the replica.
.fix
.note The fix: repair the row, and use MIXED or ROW.
replica> UPDATE audit SET id = 2;
source> SET binlog_format = MIXED;
source> INSERT INTO orders VALUES (NULL);
.expect consistent
