.title A snapshot cannot read a table that has been altered since
.include ../pair.topology

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
INSERT INTO t VALUES (10, 0), (20, 0), (30, 0);
m/a> START TRANSACTION WITH CONSISTENT SNAPSHOT;
m/b> ALTER TABLE t ADD COLUMN w INT;
m/a> SELECT * FROM t;
.expect error 1412
