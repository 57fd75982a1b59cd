.title The same, once that transaction has left the logs
.defaults gtid_mode=ON
.server old
.server new
.server other
.replicate old -> new
.replicate old -> other

new> CREATE DATABASE billing;
.note An errant transaction's log file expires like any other.
new> FLUSH BINARY LOGS;
new> PURGE BINARY LOGS TO '${new.file}';
old> CREATE DATABASE IF NOT EXISTS billing;
.expect errant-gtid on new

.note new must send that GTID and cannot, so it refuses to send anything. This is error 1236, or 13114 on MySQL 8.
.crash old
new> STOP REPLICA;
new> RESET REPLICA ALL;
other> STOP REPLICA;
other> CHANGE REPLICATION SOURCE TO SOURCE_HOST = 'new';
other> START REPLICA;
.expect replica stopped 13114 on other

.note The fix: once you know that other needs nothing from it, tell other that it has had it.
other> SET gtid_next = '${new.uuid}:1';
other> BEGIN;
other> COMMIT;
other> SET gtid_next = AUTOMATIC;
other> START REPLICA;
.expect consistent
