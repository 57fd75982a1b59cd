.title Skipping an error skips the whole transaction
.defaults binlog_format=ROW
.include ../pair.topology

m> CREATE TABLE orders (id INT PRIMARY KEY);
s> INSERT INTO orders VALUES (1);
.expect divergence test.orders

m> BEGIN;
m> INSERT INTO orders VALUES (1);
m> INSERT INTO orders VALUES (2);
m> COMMIT;
.expect replica stopped 1062 on s

s> STOP REPLICA;
s> SET GLOBAL sql_replica_skip_counter = 1;
s> START REPLICA;
.expect replica running
.note Replication looks healthy, but order 2 went with the duplicate.
.expect divergence test.orders

s> INSERT INTO orders VALUES (2);
.expect consistent
