.title Who can see a commit that is still waiting for a replica?
.defaults gtid_mode=ON rpl_semi_sync_source_enabled=ON rpl_semi_sync_replica_enabled=ON

source> CREATE TABLE orders (id INT PRIMARY KEY);
.hold replica receiver
.checkpoint before

.note Under AFTER_COMMIT the engine commits first. Only the writer waits, and others can act on what they read.
source> SET GLOBAL rpl_semi_sync_source_wait_point = AFTER_COMMIT;
source/shop> INSERT INTO orders VALUES (1);
.expect error 2013
source/packer> SELECT COUNT(*) FROM orders;
.expect rows (1)
.failover source
replica> SELECT COUNT(*) FROM orders;
.expect rows (0)

.note The fix: under AFTER_SYNC, MySQL's default, nobody sees a commit that a failover could lose.
.rewind before
source/shop> INSERT INTO orders VALUES (1);
.expect error 2013
source/packer> SELECT COUNT(*) FROM orders;
.expect rows (0)
.failover source
.expect no lost-write
