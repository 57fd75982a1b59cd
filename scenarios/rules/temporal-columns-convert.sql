.title MySQL cannot add digits to a DATETIME in a row event
.note "replsim policy show temporal-columns-convert" gives the value of this rule in each release.
.defaults replica_type_conversions=ALL_NON_LOSSY
CREATE TABLE t (id INT PRIMARY KEY, at DATETIME(3));
replica> SET sql_log_bin = 0;
replica> ALTER TABLE t MODIFY at DATETIME(6);
source> INSERT INTO t VALUES (1, '2020-01-02 03:04:05.123');
.expect replica stopped 1610
