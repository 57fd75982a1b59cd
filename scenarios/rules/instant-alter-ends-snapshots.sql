.title A snapshot cannot read a table that has been altered since
.note The rule is on here. Compare --rule instant-alter-ends-snapshots=off.
.server m
.server s
.replicate m -> s

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
INSERT INTO t VALUES (10, 0), (20, 0), (30, 0);
m/a> START TRANSACTION WITH CONSISTENT SNAPSHOT;
m/b> ALTER TABLE t ADD COLUMN w INT;
m/a> SELECT * FROM t;
.expect error 1412
