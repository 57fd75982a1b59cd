.title An UPDATE of two tables that matches nothing outlives its ROLLBACK
.note The rule is on here. Compare --rule multi-update-placed-by-changes=off.
.profile mariadb-10.11
.defaults binlog_format=STATEMENT

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
CREATE TABLE u (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
BEGIN;
UPDATE t, u SET t.v = u.v WHERE t.id = u.id;
ROLLBACK;
.expect binlog 'BEGIN | UPDATE t, u | COMMIT'
