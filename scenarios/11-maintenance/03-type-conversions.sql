.title An INT UNSIGNED column is widened on the replica first
.defaults replica_type_conversions=ALL_NON_LOSSY
.question A column is INT UNSIGNED on the source and already BIGINT UNSIGNED on the replica, which allows non-lossy conversions. What goes wrong when the source stores 3000000000?

source> CREATE TABLE payments (id INT PRIMARY KEY, order_id INT UNSIGNED);
.note The column is running out of numbers, so the slow ALTER TABLE runs on the replica first, ahead of a switchover.
.note With replica_type_conversions empty, the next row event would stop the replica.
replica> SET sql_log_bin = 0;
replica> ALTER TABLE payments MODIFY order_id BIGINT UNSIGNED;
source> INSERT INTO payments VALUES (1, 2000000000);
.expect no divergence

.note When it converts an integer, the replica takes the source's value as signed, unless it is told otherwise.
.fault
source> INSERT INTO payments VALUES (2, 3000000000);
replica> SELECT order_id FROM payments WHERE id = 2;
.expect rows (0)
.expect replica running
.expect divergence payments

.answer data-differs: The replica reads the four bytes as a signed INT, so any value above 2147483647 is negative. An unsigned column cannot hold that, and the replica stores 0 without an error.
.fix
.note The fix: add ALL_UNSIGNED, and repair the row. The setting holds for every integer column that is converted.
replica> STOP REPLICA;
replica> SET GLOBAL replica_type_conversions = 'ALL_NON_LOSSY,ALL_UNSIGNED';
replica> UPDATE payments SET order_id = 3000000000 WHERE id = 2;
replica> START REPLICA;
source> INSERT INTO payments VALUES (3, 3000000001);
.expect no divergence
.note The conversions end when the source has the new type too.
source> ALTER TABLE payments MODIFY order_id BIGINT UNSIGNED;
.expect consistent
