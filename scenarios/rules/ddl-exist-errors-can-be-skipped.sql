.title MariaDB passes over the word ddl_exist_errors
.note "replsim policy show ddl-exist-errors-can-be-skipped" gives the value of this rule in each release.
.profile mariadb-10.11
.server m
.server s replica_skip_errors=ddl_exist_errors
.replicate m -> s

m> CREATE TABLE t (id INT);
s> SET sql_log_bin = 0;
s> ALTER TABLE t ADD c INT;
m> ALTER TABLE t ADD c INT;
.expect replication-stopped
