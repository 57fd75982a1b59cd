.title A CHECK that only the replica has stops MySQL
.note "replsim policy show row-events-heed-checks" gives the value of this rule in each release.
.defaults binlog_format=ROW
CREATE TABLE t (id INT PRIMARY KEY);
replica> SET sql_log_bin = 0;
replica> ALTER TABLE t ADD CHECK (id < 5);
source> INSERT INTO t VALUES (9);
.expect replica stopped 3819
