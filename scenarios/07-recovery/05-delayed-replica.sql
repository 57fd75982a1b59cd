.title A table is dropped, and a replica is an hour behind on purpose
.defaults gtid_mode=ON

source> CREATE TABLE orders (id INT PRIMARY KEY);
replica> STOP REPLICA;
replica> CHANGE REPLICATION SOURCE TO SOURCE_DELAY = 3600;
replica> START REPLICA;
source> INSERT INTO orders VALUES (1);
.advance 30m
source> DROP TABLE orders;
.checkpoint accident

.note A replica is no backup. Left alone, it repeats the mistake.
.advance 2h
replica> SELECT id FROM orders;
.expect error 1146

.note The fix: within the hour, tell it to stop just short of that transaction.
.rewind accident
replica> STOP REPLICA SQL_THREAD;
replica> START REPLICA SQL_THREAD UNTIL SQL_BEFORE_GTIDS = '${source.uuid}:3';
.advance 2h
replica> SELECT id FROM orders;
.expect rows (1)
