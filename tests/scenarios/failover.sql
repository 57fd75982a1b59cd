.title Semi-synchronous replication saves a commit only if the right replica is promoted
.defaults gtid_mode=ON rpl_semi_sync_source_enabled=ON rpl_semi_sync_replica_enabled=ON
.server m
.server s1
.server s2
.replicate m -> s1
.replicate m -> s2

m> CREATE TABLE orders (id INT PRIMARY KEY);
.note Try: replsim explore failover.sql --faults crash --failover most-applied; and then most-received.
.concurrent
m/a> INSERT INTO orders VALUES (1);
m/b> INSERT INTO orders VALUES (2);
.end
.expect no lost-write
