.title Two sources each take an order at the same moment
.server a
.server b
.replicate a -> b -> a

a> CREATE TABLE orders (id INT PRIMARY KEY AUTO_INCREMENT, item CHAR(9));
.note Replication always lags a little. Stopping it stretches that moment.
a> STOP REPLICA;
b> STOP REPLICA;
a> INSERT INTO orders (item) VALUES ('tea');
b> INSERT INTO orders (item) VALUES ('jam');
a> START REPLICA;
b> START REPLICA;
.expect replica stopped 1062

.note The fix: first move one order out of the way and let each server take the other's, without logging the repair.
a> SET sql_log_bin = 0;
a> UPDATE orders SET id = 3;
a> START REPLICA;
b> SET sql_log_bin = 0;
b> INSERT INTO orders VALUES (3, 'tea');
b> SET GLOBAL sql_replica_skip_counter = 1;
b> START REPLICA;
.expect consistent

.note Then give one server the odd numbers and the other the even ones.
a/app> SET auto_increment_increment = 2, auto_increment_offset = 1;
b/app> SET auto_increment_increment = 2, auto_increment_offset = 2;
a> STOP REPLICA;
b> STOP REPLICA;
a/app> INSERT INTO orders (item) VALUES ('tea');
b/app> INSERT INTO orders (item) VALUES ('jam');
a> START REPLICA;
b> START REPLICA;
.expect consistent
