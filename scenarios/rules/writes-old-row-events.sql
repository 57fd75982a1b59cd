.title MySQL 8.4 cannot read MariaDB's row events
.note "replsim policy show writes-old-row-events" gives the value of this rule in each release.
.profile mariadb-10.11
.defaults binlog_format=ROW
.server m
.server s profile=mysql-8.4
.replicate m -> s using=file

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
INSERT INTO t VALUES (10, 0), (20, 0), (30, 0);
.expect replica stopped 13121
