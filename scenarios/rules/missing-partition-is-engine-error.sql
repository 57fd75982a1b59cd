.title A DELETE from a partition that the replica has dropped
.note "replsim policy show missing-partition-is-engine-error" gives the value of this rule in each release.
CREATE TABLE t (id INT PRIMARY KEY) PARTITION BY LIST (id) (PARTITION a VALUES IN (1), PARTITION b VALUES IN (2));
INSERT INTO t VALUES (2);
replica> ALTER TABLE t DROP PARTITION b;
source> DELETE FROM t WHERE id = 2;
.expect replica stopped 1030
