.title Bug#42640: strict mode made an error of the unsafe warning
.note The rule is off here. Compare --rule unsafe-never-becomes-error=on.
.profile mysql-5.1.30
.defaults binlog_format=STATEMENT

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
INSERT INTO t VALUES (10, 0), (20, 0), (30, 0);
SET sql_mode = 'STRICT_TRANS_TABLES';
UPDATE t SET v = 1 ORDER BY id LIMIT 1;
.expect error 1592 when unsafe-never-becomes-error=off
.expect affected 1 when unsafe-never-becomes-error=on
.expect consistent
