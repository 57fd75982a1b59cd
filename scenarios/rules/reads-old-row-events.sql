.title MySQL 5.7 can read the row events of MySQL 5.1
.note "replsim policy show reads-old-row-events" gives the value of this rule in each release.
.profile mysql-5.7
.defaults binlog_format=ROW
.server m profile=mysql-5.1.41
.server s
.replicate m -> s

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
INSERT INTO t VALUES (10, 0), (20, 0), (30, 0);
.expect consistent
