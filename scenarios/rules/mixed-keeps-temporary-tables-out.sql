.title Under MIXED, MySQL 8 logs nothing about a temporary table
.note The rule is on here. Compare --rule mixed-keeps-temporary-tables-out=off.
.defaults binlog_format=MIXED

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
CREATE TEMPORARY TABLE x (id INT);
INSERT INTO x VALUES (1);
INSERT INTO t SELECT id, 0 FROM x;
.expect binlog 'CREATE TABLE t', 'BEGIN | Write_rows: test.t | COMMIT'
