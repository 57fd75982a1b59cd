.title An insert that was undone still guards its gap
.note The rule is on here. Compare --rule undone-insert-locks-gap=off.
.server m
.server s
.replicate m -> s

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
INSERT INTO t VALUES (10, 0), (20, 0), (30, 0);
m/a> BEGIN;
m/a> INSERT INTO t VALUES (15, 0), (30, 0);
.expect error 1062
m/b> INSERT INTO t VALUES (16, 0);
.expect wait
