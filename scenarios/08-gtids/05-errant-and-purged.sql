.title A replica is promoted after its own transaction has been purged
.defaults gtid_mode=ON
.server old
.server new
.server other
.replicate old -> new
.replicate old -> other
.question A replica ran a transaction of its own, and has since purged that binary log file. What goes wrong when it is promoted?

new> CREATE DATABASE billing;
.note The binary log file that holds an errant transaction is purged like any other.
new> FLUSH BINARY LOGS;
new> PURGE BINARY LOGS TO '${new.file}';
old> CREATE DATABASE IF NOT EXISTS billing;
.expect errant-gtid on new

.note The promoted server must send that transaction and cannot, so it refuses to send anything. This is error 1236, or
.note 13114 on MySQL 8.
.crash old
new> STOP REPLICA;
new> RESET REPLICA ALL;
other> STOP REPLICA;
other> CHANGE REPLICATION SOURCE TO SOURCE_HOST = 'new';
.fault
other> START REPLICA;
.expect replica stopped 13114 on other

.answer replication-stops, gtids-wrong: The other replica lacks the errant GTID, and the new source no longer has it in its binary logs. The new source refuses to send anything, and the I/O thread stops with error 1236 (13114 on MySQL 8).
.fix
.note The fix: check that the remaining replica does not need the purged change, then commit an empty transaction with
.note its GTID there.
other> SET gtid_next = '${new.uuid}:1';
other> BEGIN;
other> COMMIT;
other> SET gtid_next = AUTOMATIC;
other> START REPLICA;
.expect consistent
