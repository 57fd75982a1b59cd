.title Under AFTER_SYNC nobody sees a commit that a failover could lose
.defaults gtid_mode=ON rpl_semi_sync_source_enabled=ON rpl_semi_sync_replica_enabled=ON
.include ../trio.topology

m> CREATE TABLE orders (id INT PRIMARY KEY);
.hold s1 receiver
.hold s2 receiver
m/client> INSERT INTO orders VALUES (1);
.expect error 2013
m/reader> SELECT COUNT(*) FROM orders;
.expect rows (0) when rpl_semi_sync_source_wait_point=AFTER_SYNC
.expect rows (1) when rpl_semi_sync_source_wait_point=AFTER_COMMIT
.crash m
.failover m
.expect no lost-write
