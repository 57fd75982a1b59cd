.title A shared lock becomes exclusive ahead of those who wait for it
.note The rule is on here. Compare --rule upgrade-passes-waiters=off.
.server m
.server s
.replicate m -> s

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
INSERT INTO t VALUES (10, 0), (20, 0), (30, 0);
m/a> BEGIN;
m/a> SELECT v FROM t WHERE id = 20 FOR SHARE;
m/b> UPDATE t SET v = 2 WHERE id = 20;
.expect no error
m/a> UPDATE t SET v = 1 WHERE id = 20;
.expect no error
