.title An insert that was undone still guards its gap
.include ../pair.topology

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
INSERT INTO t VALUES (10, 0), (20, 0), (30, 0);
m/a> BEGIN;
m/a> INSERT INTO t VALUES (15, 0), (30, 0);
.expect error 1062
m/b> INSERT INTO t VALUES (16, 0);
.expect wait
