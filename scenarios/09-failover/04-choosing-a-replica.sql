.title One replica has applied more, and the other has received more
.defaults gtid_mode=ON rpl_semi_sync_source_enabled=ON rpl_semi_sync_replica_enabled=ON
.server source
.server quick
.server busy
.replicate source -> quick
.replicate source -> busy

source> CREATE TABLE orders (id INT PRIMARY KEY);
.hold busy applier
source> INSERT INTO orders VALUES (1);
.note An acknowledgement says that a transaction is in a relay log, not that it has been applied.
.hold quick receiver
source> INSERT INTO orders VALUES (2);
.crash source
.checkpoint dead

.note quick looks further ahead, by its tables and its gtid_executed.
.failover source most-applied
.expect lost-write
.expect divergence orders
.expect errant-gtid on busy

.note The fix: promote the one that has received most, once it has applied all of that.
.rewind dead
.failover source most-received drain
.release quick
.expect consistent
