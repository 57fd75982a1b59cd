.title Four bugs in the unsafe-statement warning
.profile mysql-5.1.30
.defaults binlog_ignore_db=scratch
.question On MySQL 5.1.30, sessions run UPDATE and DELETE with LIMIT: in strict mode, with logging off, and in a filtered database. What goes wrong?

source> CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
source> INSERT INTO t VALUES (1, 0);
source> CREATE DATABASE scratch;

.note Bug#42640: strict mode turns the warning into an error.
source/strict> SET sql_mode = 'STRICT_TRANS_TABLES';
.fault
source/strict> UPDATE t SET v = 1 ORDER BY id LIMIT 1;
.expect error 1592
.note Bug#41980 and Bug#42851: the warning is given for statements that are not logged at all.
source/unlogged> SET sql_log_bin = 0;
source/unlogged> DELETE FROM t WHERE v = 9 LIMIT 1;
.expect warning 1592
source/filtered> USE scratch;
source/filtered> DELETE FROM test.t WHERE v = 9 LIMIT 1;
.expect warning 1592
.note Bug#46265: the warning goes to the error log even with log_warnings=0.
source> SET GLOBAL log_warnings = 0;
source> DELETE FROM t WHERE v = 7 LIMIT 1;
.expect errorlog 'v = 7'

.answer statement-fails, other: Strict mode turns the unsafe-statement warning into error 1592, so the UPDATE fails. The warning is also given for statements that are not logged, and cannot be kept out of the error log.
.fix
.note The fixes, all in 5.1.38, are the rules unsafe-never-becomes-error, unsafe-silent-when-log-bin-off,
.note unsafe-silent-when-filtered and unsafe-log-obeys-log-warnings.
.restart replica profile=mysql-5.1.40
.restart source profile=mysql-5.1.40 log_warnings=0
source/strict> SET sql_mode = 'STRICT_TRANS_TABLES';
source/strict> UPDATE t SET v = 2 ORDER BY id LIMIT 1;
.expect affected 1
.expect no errorlog 'v = 2'
source/unlogged> SET sql_log_bin = 0;
source/unlogged> DELETE FROM t WHERE v = 9 LIMIT 1;
.expect no warning 1592
source/filtered> USE scratch;
source/filtered> DELETE FROM test.t WHERE v = 9 LIMIT 1;
.expect no warning 1592
.expect consistent
