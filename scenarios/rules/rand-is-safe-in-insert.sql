.title MariaDB does not warn of RAND() in a plain INSERT
.note The rule is on here. Compare --rule rand-is-safe-in-insert=off.
.profile mariadb-10.11
.defaults binlog_format=STATEMENT

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
INSERT INTO t VALUES (1, RAND() * 100);
.expect no warning 1592
