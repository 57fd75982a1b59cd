.title The source dies just after a commit
.defaults gtid_mode=ON

source> CREATE TABLE orders (id INT PRIMARY KEY);
.checkpoint before

.note A source does not wait for its replicas. The client is told of success while the replica has nothing.
.hold replica receiver
source/shop> INSERT INTO orders VALUES (1);
.expect no wait
.failover source
.expect lost-write

.note The fix: semi-synchronous replication holds the answer back until a replica has the transaction.
.rewind before
.restart source rpl_semi_sync_source_enabled=ON
.restart replica rpl_semi_sync_replica_enabled=ON
.hold replica receiver
source/shop> INSERT INTO orders VALUES (1);
.expect error 2013
.note The order is still gone, but nobody was told that it had been taken.
.failover source
.expect no lost-write
