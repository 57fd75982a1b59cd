.title Bug#45998: CREATE ... SELECT needs no current database
.note Before MySQL 5.1.38, logging it as rows crashed the source. Only the fix is modelled.
.profile mysql-5.1.41

CREATE DATABASE gone;
USE gone;
DROP DATABASE gone;
CREATE TABLE test.c ENGINE=InnoDB SELECT 1 AS a;
.expect binlog 'BEGIN | CREATE TABLE `test`.`c` | Write_rows: test.c | COMMIT' when binlog_format=ROW
.expect consistent
