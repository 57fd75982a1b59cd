.title A row event fills a replica's own column whose default is CURRENT_TIMESTAMP. No other default expression is evaluated
.note The rule is on here. Compare --rule extra-columns-get-the-time=off.

.defaults binlog_format=ROW
CREATE TABLE t (id INT PRIMARY KEY);
replica> SET sql_log_bin = 0;
ALTER TABLE t ADD seen DATETIME DEFAULT CURRENT_TIMESTAMP;
source> INSERT INTO t VALUES (1);
replica> SELECT seen IS NULL FROM t;
.expect rows (0)
ALTER TABLE t DROP seen;
