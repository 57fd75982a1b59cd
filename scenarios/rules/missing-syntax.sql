.title A name that MySQL 8 reserves stops an upgraded replica
.note "replsim policy show missing-syntax" gives the value of this rule in each release.
.profile mysql-5.7
.defaults binlog_format=STATEMENT
.server m
.server s profile=mysql-8.0
.replicate m -> s

CREATE TABLE scores (rank INT);
.expect replica stopped 1064
