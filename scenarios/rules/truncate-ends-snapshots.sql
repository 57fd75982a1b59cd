.title A snapshot cannot read a table that has been truncated since
.note The rule is on here. Compare --rule truncate-ends-snapshots=off.
.server m
.server s
.replicate m -> s

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
INSERT INTO t VALUES (10, 0), (20, 0), (30, 0);
m/a> START TRANSACTION WITH CONSISTENT SNAPSHOT;
m/b> TRUNCATE TABLE t;
m/a> SELECT * FROM t;
.expect error 1412
