.title MariaDB misses a row whose extra column was filled in
.note "replsim policy show extra-columns-are-compared" gives the value of this rule in each release.
.profile mariadb-10.11
.defaults binlog_format=ROW
CREATE TABLE t (v INT);
INSERT INTO t VALUES (1);
replica> SET sql_log_bin = 0;
replica> ALTER TABLE t ADD extra INT;
replica> UPDATE t SET extra = 5;
source> DELETE FROM t;
.expect replica stopped 1032
