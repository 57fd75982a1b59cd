.title MariaDB lets an UPDATE read its own table
.note The rule is on here. Compare --rule subquery-may-read-target=off.
.profile mariadb-10.11

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
INSERT INTO t VALUES (10, 0), (20, 0), (30, 0);
UPDATE t SET v = (SELECT MAX(id) FROM t);
.expect affected 3
