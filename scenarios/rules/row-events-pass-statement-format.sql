.title A MariaDB replica under STATEMENT applies rows, where MySQL stops
.note The rule is on here. Compare --rule row-events-pass-statement-format=off.
.profile mariadb-10.11
.server m binlog_format=ROW
.server s binlog_format=STATEMENT
.replicate m -> s

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
INSERT INTO t VALUES (10, 0), (20, 0), (30, 0);
.expect consistent
