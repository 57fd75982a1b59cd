.title MySQL 8 remembers the GTID of a commit that a power loss took from its log
.note The rule is on here. Compare --rule engine-keeps-gtids=off.
.defaults gtid_mode=ON sync_binlog=0
.server m

CREATE TABLE t (id INT PRIMARY KEY);
FLUSH BINARY LOGS;
INSERT INTO t VALUES (1);
.powerloss m
.start m
m> SELECT @@global.gtid_purged;
.expect rows ('00000000-0000-0000-0000-000000000001:2') when engine-keeps-gtids=on
.expect rows ('') when engine-keeps-gtids=off
