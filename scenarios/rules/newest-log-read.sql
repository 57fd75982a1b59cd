.title MariaDB can follow MySQL 5.7
.note "replsim policy show newest-log-read" gives the value of this rule in each release.
.profile mariadb-10.11
.server m profile=mysql-5.7
.server s
.replicate m -> s using=file

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
INSERT INTO t VALUES (10, 0), (20, 0), (30, 0);
.expect consistent
