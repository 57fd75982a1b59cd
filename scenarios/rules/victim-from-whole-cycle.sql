.title Of three transactions in a deadlock, the lightest is rolled back
.note The rule is on here. Compare --rule victim-from-whole-cycle=off.
.server m
.server s
.replicate m -> s

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
INSERT INTO t VALUES (10, 0), (20, 0), (30, 0);
m/a> BEGIN;
m/a> UPDATE t SET v = 1 WHERE id = 10;
m/b> BEGIN;
m/b> INSERT INTO t VALUES (1, 0), (2, 0), (3, 0);
m/b> UPDATE t SET v = 1 WHERE id = 20;
m/c> BEGIN;
m/c> INSERT INTO t VALUES (4, 0), (5, 0), (6, 0);
m/c> UPDATE t SET v = 1 WHERE id = 30;
m/a> UPDATE t SET v = 2 WHERE id = 20;
.expect error 1213
m/b> UPDATE t SET v = 2 WHERE id = 30;
m/c> UPDATE t SET v = 2 WHERE id = 10;
.expect no error
