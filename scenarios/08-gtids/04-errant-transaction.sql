.title A replica with a transaction of its own is promoted
.defaults gtid_mode=ON
.server old
.server new
.server other
.replicate old -> new
.replicate old -> other
.question Someone created a database directly on a replica, and later on the source. Months later that replica is promoted. What goes wrong?

.note Someone creates a database on the replica named new, and later on the source. The first CREATE gets a GTID that no
.note other server has.
new> CREATE DATABASE billing;
old> CREATE DATABASE IF NOT EXISTS billing;
.expect replica running
.expect errant-gtid on new

.note That does no harm for months. Then new is promoted, and sends the remaining replica every transaction that it
.note lacks.
.crash old
new> STOP REPLICA;
new> RESET REPLICA ALL;
other> STOP REPLICA;
other> CHANGE REPLICATION SOURCE TO SOURCE_HOST = 'new';
.fault
other> START REPLICA;
.expect replica stopped 1007 on other

.answer replication-stops, gtids-wrong: The CREATE DATABASE on the replica is an errant transaction, with a GTID that no other server has. After the promotion it is sent to the other replica, which already has the database and stops with error 1007.
.fix
.note The fix: commit an empty transaction with the errant GTID. If that is done on the source before the failover, it
.note reaches every replica.
other> SET gtid_next = '${new.uuid}:1';
other> BEGIN;
other> COMMIT;
other> SET gtid_next = AUTOMATIC;
other> START REPLICA;
.expect consistent
