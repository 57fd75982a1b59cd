.title A trigger that writes to a table with AUTO_INCREMENT

source> CREATE TABLE orders (id INT PRIMARY KEY AUTO_INCREMENT);
source> CREATE TABLE audit (id INT PRIMARY KEY AUTO_INCREMENT, order_id INT);
source> CREATE TRIGGER note AFTER INSERT ON orders FOR EACH ROW INSERT INTO audit (order_id) VALUES (NEW.id);

.note A rollback is not logged, but it uses up an id. The source's counters are now ahead of the replica's.
source> BEGIN;
source> INSERT INTO orders VALUES (NULL);
source> ROLLBACK;

.note The log has room for one generated value, which is the order's. The replica numbers the audit row itself.
source> SET binlog_format = STATEMENT;
source> INSERT INTO orders VALUES (NULL);
.expect warning 1592
.expect divergence audit

.note The fix: repair the row, and use MIXED or ROW.
replica> UPDATE audit SET id = 2;
source> SET binlog_format = MIXED;
source> INSERT INTO orders VALUES (NULL);
.expect consistent
