.title A MariaDB replica logs a transaction whole, though its own table is MyISAM
.note The rule is on here. Compare --rule applier-keeps-groups-whole=off.
.profile mariadb-10.11
.defaults binlog_format=ROW
.server m
.server s
.replicate m -> s

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
s> SET sql_log_bin = 0;
s> ALTER TABLE t ENGINE=MyISAM;
m> BEGIN;
m> INSERT INTO t VALUES (1, 0);
m> INSERT INTO t VALUES (2, 0);
m> COMMIT;
.expect binlog 'BEGIN | Write_rows | Write_rows | COMMIT' on s
.expect schema-difference
