.title A MySQL 8.0 replica without GTIDs is not crash-safe
.note "replsim policy show crash-rewinds-receiver" gives the value of this rule in each release.
.profile mysql-8.0
CREATE TABLE t (id INT PRIMARY KEY);
.crash replica
.start replica
.expect replica stopped 1050
