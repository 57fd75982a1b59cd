.title MySQL 8.4 lets a worker overtake an earlier transaction of the same connection
.note The rule is on here. Compare --rule dependencies-by-writeset=off.
.defaults binlog_format=ROW
.server m
.server s replica_parallel_workers=2 replica_preserve_commit_order=OFF replica_parallel_type=LOGICAL_CLOCK
.replicate m -> s

m> CREATE TABLE t (id INT PRIMARY KEY);
.hold s applier
m> INSERT INTO t VALUES (1);
m> INSERT INTO t VALUES (2);
.step s worker=2
s> SELECT COUNT(*) FROM t;
.expect rows (1) when dependencies-by-writeset=on
.expect rows (0) when dependencies-by-writeset=off
.release s
