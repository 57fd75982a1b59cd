.title Bug#42643: STATEMENT refuses to truncate an InnoDB table under READ COMMITTED
.note The rule is on here. Compare --rule truncate-deletes-rows=off.
.profile mysql-5.1.41
.defaults binlog_format=STATEMENT

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED;
TRUNCATE TABLE t;
.expect error 1598 when truncate-deletes-rows=on
.expect no error when truncate-deletes-rows=off
