.title Two sources each take an order at the same moment
.server a
.server b
.replicate a -> b -> a
.question Two servers replicate from each other, and each inserts an order with an AUTO_INCREMENT id at the same moment. What goes wrong?

a> CREATE TABLE orders (id INT PRIMARY KEY AUTO_INCREMENT, item CHAR(9));
.note Replication always lags a little. Stopping it here makes sure that each server writes before it gets the other's
.note row.
a> STOP REPLICA;
b> STOP REPLICA;
a> INSERT INTO orders (item) VALUES ('tea');
b> INSERT INTO orders (item) VALUES ('jam');
.fault
a> START REPLICA;
b> START REPLICA;
.expect replica stopped 1062

.answer replication-stops, data-differs: Both servers give their order id 1. Each then receives the other's row and stops with error 1062, so they have different orders under the same id.
.fix
.note The fix: first move one order out of the way and let each server take the other's, without logging the repair.
a> SET sql_log_bin = 0;
a> UPDATE orders SET id = 3;
a> START REPLICA;
b> SET sql_log_bin = 0;
b> INSERT INTO orders VALUES (3, 'tea');
b> SET GLOBAL sql_replica_skip_counter = 1;
b> START REPLICA;
.expect consistent

.note Then set auto_increment_increment and auto_increment_offset, so that one server takes odd ids and the other even
.note ids.
a/app> SET auto_increment_increment = 2, auto_increment_offset = 1;
b/app> SET auto_increment_increment = 2, auto_increment_offset = 2;
a> STOP REPLICA;
b> STOP REPLICA;
a/app> INSERT INTO orders (item) VALUES ('tea');
b/app> INSERT INTO orders (item) VALUES ('jam');
a> START REPLICA;
b> START REPLICA;
.expect consistent
