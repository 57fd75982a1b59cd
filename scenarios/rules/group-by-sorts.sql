.title On MySQL 5.7, GROUP BY orders its result
.note The rule is on here. Compare --rule group-by-sorts=off.
.profile mysql-5.7

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
INSERT INTO t VALUES (1, 9), (2, 5);
SELECT v FROM t GROUP BY v;
.expect rows (5), (9)
