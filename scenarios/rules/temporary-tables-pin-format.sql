.title With a temporary table open, MIXED stays with rows once it has chosen them
.note The rule is on here. Compare --rule temporary-tables-pin-format=off.
.profile mysql-5.7
.defaults binlog_format=MIXED

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
CREATE TEMPORARY TABLE x (id INT);
INSERT INTO t VALUES (1, LENGTH(UUID()));
INSERT INTO t VALUES (2, 0);
.expect binlog 'BEGIN | Write_rows | COMMIT'
