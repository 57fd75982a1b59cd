.title A locked range leaves the next row free
.note The rule is on here. Compare --rule range-ends-at-gap=off.
.server m
.server s
.replicate m -> s

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
INSERT INTO t VALUES (10, 0), (20, 0), (30, 0);
m/a> BEGIN;
m/a> SELECT id FROM t WHERE id < 15 FOR UPDATE;
m/b> UPDATE t SET v = 1 WHERE id = 20;
.expect no wait
