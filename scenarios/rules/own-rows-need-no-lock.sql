.title On MariaDB a transaction's own rows add no lock to its weight, so here it is the victim
.note The rule is on here. Compare --rule own-rows-need-no-lock=off.
.profile mariadb-10.11
.server m
.server s
.replicate m -> s

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
INSERT INTO t VALUES (10, 0), (20, 0), (30, 0);
m/a> BEGIN;
m/a> INSERT INTO t VALUES (1, 0);
m/a> SELECT v FROM t WHERE id = 1 FOR UPDATE;
m/a> SELECT v FROM t WHERE id = 10 LOCK IN SHARE MODE;
m/b> BEGIN;
m/b> INSERT INTO t VALUES (2, 0), (3, 0);
m/b> SELECT v FROM t WHERE id = 20 LOCK IN SHARE MODE;
m/a> UPDATE t SET v = 1 WHERE id = 20;
.expect error 1213
m/b> UPDATE t SET v = 1 WHERE id = 10;
.expect no error
