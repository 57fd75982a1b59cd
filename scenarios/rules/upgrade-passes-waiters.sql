.title A shared lock becomes exclusive ahead of those who wait for it
.include ../pair.topology

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
INSERT INTO t VALUES (10, 0), (20, 0), (30, 0);
m/a> BEGIN;
m/a> SELECT v FROM t WHERE id = 20 FOR SHARE;
m/b> UPDATE t SET v = 2 WHERE id = 20;
.expect no error
m/a> UPDATE t SET v = 1 WHERE id = 20;
.expect no error
