.title MySQL 8 cannot partition a MyISAM table
.note "replsim policy show only-innodb-partitions" gives the value of this rule in each release.
CREATE TABLE t (id INT) ENGINE=MyISAM PARTITION BY HASH (id) PARTITIONS 2;
.expect error 1178
