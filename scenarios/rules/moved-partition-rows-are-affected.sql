.title MariaDB counts the rows that COALESCE PARTITION moves
.note "replsim policy show moved-partition-rows-are-affected" gives the value of this rule in each release.
.profile mariadb-10.11

CREATE TABLE t (id INT) PARTITION BY HASH (id) PARTITIONS 3;
INSERT INTO t VALUES (1), (2);
ALTER TABLE t COALESCE PARTITION 1;
.expect no error
