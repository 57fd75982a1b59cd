.title One replica has applied more, and the other has received more
.defaults gtid_mode=ON rpl_semi_sync_source_enabled=ON rpl_semi_sync_replica_enabled=ON
.server source
.server quick
.server busy
.replicate source -> quick
.replicate source -> busy
.question The source dies under semi-synchronous replication, and the replica with the largest gtid_executed is promoted. What goes wrong?

source> CREATE TABLE orders (id INT PRIMARY KEY);
.hold busy applier
source> INSERT INTO orders VALUES (1);
.note An acknowledgement says that a transaction is in a relay log, not that it has been applied.
.hold quick receiver
source> INSERT INTO orders VALUES (2);
.crash source
.checkpoint dead

.note Judged by its tables and its gtid_executed, the replica named quick is further ahead.
.fault
.failover source most-applied
.expect lost-write
.expect divergence orders
.expect errant-gtid on busy

.answer write-lost, data-differs, gtids-wrong: Order 2 was acknowledged by the other replica, which had it only in its relay log. The promoted server lacks that order, and when the other replica applies it, their data and GTID sets differ.
.fix
.note The fix: promote the replica that has received the most, after it has applied its whole relay log.
.rewind dead
.failover source most-received drain
.release quick
.expect consistent
