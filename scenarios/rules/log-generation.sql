.title MySQL 5.7 can follow MariaDB, whose statements it can read
.note "replsim policy show log-generation" gives the value of this rule in each release.
.profile mysql-5.7
.defaults binlog_format=STATEMENT
.server m profile=mariadb-10.11
.server s
.replicate m -> s using=file

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
INSERT INTO t VALUES (10, 0), (20, 0), (30, 0);
.expect consistent
