.title The network fails ten seconds before the source does
.defaults gtid_mode=ON rpl_semi_sync_source_enabled=ON rpl_semi_sync_replica_enabled=ON

source> CREATE TABLE orders (id INT PRIMARY KEY);
.cut source -> replica
.checkpoint cut

source/shop> INSERT INTO orders VALUES (1);
.expect wait
.note When its timeout runs out, the source gives up waiting and becomes asynchronous.
.advance 10s
.failover source
.expect lost-write

.note The fix: a timeout that never comes, if you would rather stall than lose a commit.
.rewind cut
source> SET GLOBAL rpl_semi_sync_source_timeout = 4294967295;
source/shop> INSERT INTO orders VALUES (1);
.expect error 2013
.advance 1h
.failover source
.expect no lost-write
