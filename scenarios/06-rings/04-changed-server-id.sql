.title A server_id changes while an event is on its way round
.defaults binlog_format=STATEMENT
.server a
.server b
.replicate a -> b -> a

.note An event goes round a ring until it comes back to the server whose id it carries.
a> STOP REPLICA;
a> CREATE DATABASE IF NOT EXISTS reports;
.note Now no server has that id.
a> SET GLOBAL server_id = 9;
a> START REPLICA;
.expect loop

.note The fix: tell either member to discard the old id.
a> STOP REPLICA;
a> CHANGE REPLICATION SOURCE TO IGNORE_SERVER_IDS = (1);
a> START REPLICA;
.expect consistent
