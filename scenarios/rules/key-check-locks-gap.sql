.title On MySQL 5.7 a duplicate key locks the gap before it
.note The rule is on here. Compare --rule key-check-locks-gap=off.
.profile mysql-5.7
.server m
.server s
.replicate m -> s

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
INSERT INTO t VALUES (10, 0), (20, 0), (30, 0);
m/a> BEGIN;
m/a> INSERT INTO t VALUES (20, 0);
.expect error 1062
m/b> INSERT INTO t VALUES (15, 0);
.expect wait
