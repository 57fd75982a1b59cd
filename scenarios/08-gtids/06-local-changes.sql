.title Adding an index on a replica, with and without sql_log_bin
.defaults gtid_mode=ON
.server old
.server careless
.server careful
.replicate old -> careless
.replicate old -> careful
.question With GTIDs on, a DBA adds an index directly on a replica, and leaves sql_log_bin on. What goes wrong?

old> CREATE TABLE orders (id INT PRIMARY KEY, cents INT);

.note A change that is made and logged on a replica gets a GTID with the replica's own UUID. That is an errant
.note transaction.
.fault
careless> CREATE INDEX by_cents ON orders (cents);
.expect errant-gtid on careless

.answer gtids-wrong: The CREATE INDEX is logged with a GTID that the source does not have. If this replica is ever promoted, it will send that errant transaction to every other replica.
.fix
.note The fix: with sql_log_bin off, a change is not logged and gets no GTID.
careful> SET sql_log_bin = 0;
careful> CREATE INDEX by_cents ON orders (cents);
careful> SET sql_log_bin = 1;
.expect no errant-gtid on careful

.note The first replica already has its errant GTID. Commit an empty transaction with that GTID on the source, so that
.note every server has it.
old> SET gtid_next = '${careless.uuid}:1';
old> BEGIN;
old> COMMIT;
old> SET gtid_next = AUTOMATIC;
.expect no errant-gtid

.note The replica named careful is promoted, and has no errant transaction to send.
.crash old
careful> STOP REPLICA;
careful> RESET REPLICA ALL;
careless> STOP REPLICA;
careless> CHANGE REPLICATION SOURCE TO SOURCE_HOST = 'careful';
careless> START REPLICA;
careful> INSERT INTO orders VALUES (1, 100);
.expect consistent
