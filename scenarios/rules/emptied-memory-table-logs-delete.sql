.title MySQL 5.7 tells replicas of an emptied MEMORY table by a DELETE
.note The rule is on here. Compare --rule emptied-memory-table-logs-delete=off.
.profile mysql-5.7
.defaults binlog_format=STATEMENT
.server m
.server s
.replicate m -> s

CREATE TABLE h (id INT) ENGINE=MEMORY;
INSERT INTO h VALUES (1);
.restart m
m> SELECT COUNT(*) FROM h;
.expect binlog 'BEGIN | DELETE FROM | COMMIT'
