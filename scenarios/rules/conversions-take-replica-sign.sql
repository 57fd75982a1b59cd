.title MySQL reads a widened unsigned integer as signed
.note "replsim policy show conversions-take-replica-sign" gives the value of this rule in each release.
.defaults replica_type_conversions=ALL_NON_LOSSY
CREATE TABLE t (id INT PRIMARY KEY, n INT UNSIGNED);
replica> SET sql_log_bin = 0;
replica> ALTER TABLE t MODIFY n BIGINT UNSIGNED;
source> INSERT INTO t VALUES (1, 3000000000);
replica> SELECT n FROM t;
.expect rows (0)
.expect divergence
.expect schema-difference
