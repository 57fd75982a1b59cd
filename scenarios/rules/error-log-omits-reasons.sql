.title LIMIT can be kept out of the error log, and other reasons left in
.note "replsim policy show error-log-omits-reasons" gives the value of this rule in each release.
.defaults binlog_format=STATEMENT
.rule error-log-omits-reasons=limit

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
DELETE FROM t LIMIT 1;
.expect warning 1592
.expect no errorlog
INSERT INTO t VALUES (1, LENGTH(UUID()));
.expect errorlog 'UUID()' 1
