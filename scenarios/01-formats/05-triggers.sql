.title A trigger that only the source has
.question The replica lacks the source's audit trigger, and an order is inserted under STATEMENT. What goes wrong?

source> CREATE TABLE orders (id INT PRIMARY KEY);
source> CREATE TABLE audit (id INT PRIMARY KEY);
source> CREATE TRIGGER note AFTER INSERT ON orders FOR EACH ROW INSERT INTO audit VALUES (NEW.id);
.note The replica loses its trigger, as it would if it were restored from a dump made with --skip-triggers.
replica> DROP TRIGGER note;
.expect schema-difference

.note Under STATEMENT only the INSERT is logged, and each server fires its own triggers.
source> SET binlog_format = STATEMENT;
.fault
source> INSERT INTO orders VALUES (1);
.expect divergence audit

.answer data-differs: Only the INSERT is logged, and the replica has no trigger to fire. It gets the order without the audit row, and reports no error.
.fix
.note The fix: add the missing row, and use ROW. The rows that a trigger changes are then logged, and the replica fires
.note no triggers for them.
replica> INSERT INTO audit VALUES (1);
source> SET binlog_format = ROW;
source> INSERT INTO orders VALUES (2);
.expect binlog 'BEGIN | Write_rows: test.orders | Write_rows: test.audit | COMMIT'
.expect no divergence

.note The replica still needs the trigger, for the day when it is promoted.
replica> CREATE TRIGGER note AFTER INSERT ON orders FOR EACH ROW INSERT INTO audit VALUES (NEW.id);
source> INSERT INTO orders VALUES (3);
.expect consistent
