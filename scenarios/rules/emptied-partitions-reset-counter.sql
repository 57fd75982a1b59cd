.title MySQL 8 keeps its counter when a partition is emptied
.note "replsim policy show emptied-partitions-reset-counter" gives the value of this rule in each release.
CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY) PARTITION BY HASH (id) PARTITIONS 2;
INSERT INTO t VALUES (1), (4);
ALTER TABLE t TRUNCATE PARTITION p0;
INSERT INTO t VALUES (NULL);
SELECT MAX(id) FROM t;
.expect rows (5)
