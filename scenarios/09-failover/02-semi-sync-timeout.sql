.title The network fails ten seconds before the source does
.defaults gtid_mode=ON rpl_semi_sync_source_enabled=ON rpl_semi_sync_replica_enabled=ON
.question Semi-synchronous replication is on. The link to the replica fails during a commit, and ten seconds later the source dies. What goes wrong?

source> CREATE TABLE orders (id INT PRIMARY KEY);
.cut source -> replica
.checkpoint cut

source/shop> INSERT INTO orders VALUES (1);
.expect wait
.note When rpl_semi_sync_source_timeout runs out, the source stops waiting and falls back to asynchronous replication.
.fault
.advance 10s
.failover source
.expect lost-write

.answer write-lost: After rpl_semi_sync_source_timeout, the source falls back to asynchronous replication and confirms the commit. The replica never received it, so the failover loses it.
.fix
.note The fix: set a very long timeout, if you would rather have commits stall than lose one.
.rewind cut
source> SET GLOBAL rpl_semi_sync_source_timeout = 4294967295;
source/shop> INSERT INTO orders VALUES (1);
.expect error 2013
.advance 1h
.failover source
.expect no lost-write
