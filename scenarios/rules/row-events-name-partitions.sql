.title MySQL 8 logs the rows of each partition in an event of their own
.note "replsim policy show row-events-name-partitions" gives the value of this rule in each release.
CREATE TABLE t (id INT PRIMARY KEY) PARTITION BY HASH (id) PARTITIONS 2;
INSERT INTO t VALUES (1), (2);
.expect consistent
