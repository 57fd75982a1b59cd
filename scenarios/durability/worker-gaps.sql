.title Parallel workers leave a gap, which must be filled before the replica is re-pointed
.profile mysql-8.4
.server m binlog_format=ROW
.server s binlog_format=ROW replica_parallel_workers=4 replica_preserve_commit_order=OFF skip_replica_start=ON
.replicate m -> s

m> CREATE TABLE stock (id INT PRIMARY KEY, n INT);
m> INSERT INTO stock VALUES (1, 0), (2, 0);
s/report> BEGIN;
s/report> SELECT n FROM stock WHERE id = 1 FOR UPDATE;
m> UPDATE stock SET n = 1 WHERE id = 1;
m> UPDATE stock SET n = 1 WHERE id = 2;
.note The first update waits for the report's lock, and another worker commits the second.
.crash s
.start s
s> SELECT n FROM stock;
.expect rows (0), (1)
s> CHANGE REPLICATION SOURCE TO SOURCE_HOST = 'm';
.expect error 1802
s> START REPLICA SQL_THREAD UNTIL SQL_AFTER_MTS_GAPS;
s> SELECT n FROM stock;
.expect rows (1), (1)
s> START REPLICA;
.expect consistent
