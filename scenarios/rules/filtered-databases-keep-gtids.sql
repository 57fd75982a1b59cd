.title A MySQL 8 replica keeps the GTID of a CREATE DATABASE that it filters out
.note The rule is on here. Compare --rule filtered-databases-keep-gtids=off.
.defaults gtid_mode=ON
.server m
.server s replicate_wild_ignore_table=other.%
.replicate m -> s

CREATE DATABASE other;
CREATE TABLE t (id INT PRIMARY KEY);
s> SELECT @@global.gtid_executed;
.expect rows ('00000000-0000-0000-0000-000000000001:1-2') when filtered-databases-keep-gtids=on
.expect rows ('00000000-0000-0000-0000-000000000001:2') when filtered-databases-keep-gtids=off
