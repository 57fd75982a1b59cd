.title Adding an index on a replica, with and without sql_log_bin
.defaults gtid_mode=ON
.server old
.server careless
.server careful
.replicate old -> careless
.replicate old -> careful

old> CREATE TABLE orders (id INT PRIMARY KEY, cents INT);

.note Whatever a replica logs by itself takes a GTID of its own, and every other server will be owed that.
careless> CREATE INDEX by_cents ON orders (cents);
.expect errant-gtid on careless

.note The cure: with sql_log_bin off, a change is not logged and takes no GTID.
careful> SET sql_log_bin = 0;
careful> CREATE INDEX by_cents ON orders (cents);
careful> SET sql_log_bin = 1;
.expect no errant-gtid on careful

.note For the other, it is too late for that. An empty transaction on the source makes its GTID everyone's.
old> SET gtid_next = '${careless.uuid}:1';
old> BEGIN;
old> COMMIT;
old> SET gtid_next = AUTOMATIC;
.expect no errant-gtid

.note The careful one is promoted, and has nothing of its own to send.
.crash old
careful> STOP REPLICA;
careful> RESET REPLICA ALL;
careless> STOP REPLICA;
careless> CHANGE REPLICATION SOURCE TO SOURCE_HOST = 'careful';
careless> START REPLICA;
careful> INSERT INTO orders VALUES (1, 100);
.expect consistent
