.title On MariaDB a hit in a unique index blocks an insert before it
.note The rule is on here. Compare --rule unique-hit-locks-gap=off.
.profile mariadb-10.11
.server m
.server s
.replicate m -> s

CREATE TABLE t (id INT PRIMARY KEY, k INT UNIQUE, v INT);
INSERT INTO t VALUES (1, 10, 0), (2, 20, 0);
m/a> BEGIN;
m/a> UPDATE t SET v = 1 WHERE k = 20;
m/b> INSERT INTO t VALUES (3, 15, 0);
.expect wait
