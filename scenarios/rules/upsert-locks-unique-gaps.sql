.title On MySQL 5.7.20 an upsert locks its place in every unique index
.note The rule is on here. Compare --rule upsert-locks-unique-gaps=off.
.profile mysql-5.7
.server m
.server s
.replicate m -> s

CREATE TABLE t (id INT PRIMARY KEY, k INT UNIQUE, v INT);
INSERT INTO t VALUES (1, 10, 0), (2, 20, 0);
m/a> BEGIN;
m/a> INSERT INTO t VALUES (1, 15, 0) ON DUPLICATE KEY UPDATE v = 1;
m/b> INSERT INTO t VALUES (3, 16, 0);
.expect wait
