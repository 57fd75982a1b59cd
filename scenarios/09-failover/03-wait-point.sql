.title Who can see a commit that is still waiting for a replica?
.defaults gtid_mode=ON rpl_semi_sync_source_enabled=ON rpl_semi_sync_replica_enabled=ON
.question Under AFTER_COMMIT, a commit is still waiting for the replica when another session reads the table. Then the source dies. What goes wrong?

source> CREATE TABLE orders (id INT PRIMARY KEY);
.hold replica receiver
.checkpoint before

.note Under AFTER_COMMIT, InnoDB commits before the source waits for the replica. Only the writer waits, and other
.note sessions can already read the row.
source> SET GLOBAL rpl_semi_sync_source_wait_point = AFTER_COMMIT;
source/shop> INSERT INTO orders VALUES (1);
.expect error 2013
source/packer> SELECT COUNT(*) FROM orders;
.expect rows (1)
.fault
.failover source
replica> SELECT COUNT(*) FROM orders;
.expect rows (0)

.answer write-lost, statement-fails, other: InnoDB has already committed, so the other session sees the order and may act on it. The replica never received it, so the order is gone after the failover, and the writer only gets a lost connection.
.fix
.note The fix: under AFTER_SYNC, MySQL's default, nobody sees a commit that a failover could lose.
.rewind before
source/shop> INSERT INTO orders VALUES (1);
.expect error 2013
source/packer> SELECT COUNT(*) FROM orders;
.expect rows (0)
.failover source
.expect no lost-write
