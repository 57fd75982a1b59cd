.title A server_id is changed in a ring of two servers
.defaults binlog_format=STATEMENT
.server a
.server b
.replicate a -> b -> a
.question In a ring of two servers, one changes its server_id before its last event has come back to it. What goes wrong?

.note An event goes round a ring until it comes back to the server whose id it carries.
a> STOP REPLICA;
a> CREATE DATABASE IF NOT EXISTS reports;
.note After this change, no server in the ring has the server_id that the event carries.
.fault
a> SET GLOBAL server_id = 9;
a> START REPLICA;
.expect loop

.answer event-loops: An event stops only at the server whose server_id it carries. No server has the old id any more, so both apply the event and pass it on for ever.
.fix
.note The fix: use IGNORE_SERVER_IDS on either server to discard events with the old id.
a> STOP REPLICA;
a> CHANGE REPLICATION SOURCE TO IGNORE_SERVER_IDS = (1);
a> START REPLICA;
.expect consistent
