.title A replica with a transaction of its own is promoted
.defaults gtid_mode=ON
.server old
.server new
.server other
.replicate old -> new
.replicate old -> other

.note Someone makes a database on a replica, and later on the source. The first has a GTID that only new has.
new> CREATE DATABASE billing;
old> CREATE DATABASE IF NOT EXISTS billing;
.expect replica running
.expect errant-gtid on new

.note That does no harm for months. Then new is promoted, and sends other every GTID that other lacks.
.crash old
new> STOP REPLICA;
new> RESET REPLICA ALL;
other> STOP REPLICA;
other> CHANGE REPLICATION SOURCE TO SOURCE_HOST = 'new';
other> START REPLICA;
.expect replica stopped 1007 on other

.note The fix: an empty transaction under that GTID. Made on the source in good time, it would have reached everyone.
other> SET gtid_next = '${new.uuid}:1';
other> BEGIN;
other> COMMIT;
other> SET gtid_next = AUTOMATIC;
other> START REPLICA;
.expect consistent
