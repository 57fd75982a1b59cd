.title After its timeout, semi-synchronous replication is asynchronous
.defaults gtid_mode=ON rpl_semi_sync_source_enabled=ON rpl_semi_sync_replica_enabled=ON
.include ../pair.topology

m> CREATE TABLE orders (id INT PRIMARY KEY);
.cut m -> s
m> INSERT INTO orders VALUES (1);
.expect wait
.advance 10s
m> INSERT INTO orders VALUES (2);
.expect no wait
.failover m
.expect lost-write
