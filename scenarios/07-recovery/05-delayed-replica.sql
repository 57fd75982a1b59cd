.title A table is dropped, and a replica is an hour behind on purpose
.defaults gtid_mode=ON
.question A table is dropped by mistake on the source. The replica has a delay of one hour, and nobody acts for two hours. What goes wrong?

source> CREATE TABLE orders (id INT PRIMARY KEY);
replica> STOP REPLICA;
replica> CHANGE REPLICATION SOURCE TO SOURCE_DELAY = 3600;
replica> START REPLICA;
source> INSERT INTO orders VALUES (1);
.advance 30m
source> DROP TABLE orders;
.checkpoint accident

.note A delayed replica is not a backup. If nobody stops it, it applies the DROP TABLE an hour later.
.fault
.advance 2h
replica> SELECT id FROM orders;
.expect error 1146

.answer write-lost, statement-fails, other: When the delay runs out, the replica applies the DROP TABLE too. The orders are then lost on both servers, and a query for them fails with error 1146.
.fix
.note The fix: within the hour, use UNTIL SQL_BEFORE_GTIDS to stop the replica just before the DROP TABLE.
.rewind accident
replica> STOP REPLICA SQL_THREAD;
replica> START REPLICA SQL_THREAD UNTIL SQL_BEFORE_GTIDS = '${source.uuid}:3';
.advance 2h
replica> SELECT id FROM orders;
.expect rows (1)
