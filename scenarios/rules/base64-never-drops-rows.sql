.title MariaDB's mysqlbinlog --base64-output=never leaves rows out without a word
.note The rule is on here. Compare --rule base64-never-drops-rows=off.
.profile mariadb-10.11
.defaults binlog_format=ROW
.server m
.server x

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
INSERT INTO t VALUES (10, 0), (20, 0), (30, 0);
.replay m -> x --base64-output=never
x> SELECT COUNT(*) FROM t;
.expect rows (0)
