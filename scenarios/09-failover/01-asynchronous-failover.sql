.title The source dies just after a commit
.defaults gtid_mode=ON
.question With asynchronous replication, the source confirms an order and dies before the replica has received it. What goes wrong at the failover?

source> CREATE TABLE orders (id INT PRIMARY KEY);
.checkpoint before

.note An asynchronous source does not wait for its replicas. The client is told of success before the replica has
.note received the transaction.
.hold replica receiver
source/shop> INSERT INTO orders VALUES (1);
.expect no wait
.fault
.failover source
.expect lost-write

.answer write-lost: The client was told that the order was committed, but only the dead source has it. The promoted replica goes on without it.
.fix
.note The fix: with semi-synchronous replication, the commit does not return until a replica has received the
.note transaction.
.rewind before
.restart source rpl_semi_sync_source_enabled=ON
.restart replica rpl_semi_sync_replica_enabled=ON
.hold replica receiver
source/shop> INSERT INTO orders VALUES (1);
.expect error 2013
.note The order is still gone, but the client got an error and not a confirmation, so it can try again.
.failover source
.expect no lost-write
