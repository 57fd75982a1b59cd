.title Changing a server_id while an event is in flight makes it circle for ever
.server a
.server b
.replicate a -> b -> a

a> CREATE TABLE hits (n INT);
a> INSERT INTO hits VALUES (0);
.hold a receiver
a> CREATE DATABASE IF NOT EXISTS reports;
a> SET GLOBAL server_id = 9;
.release a receiver
.expect loop

.note Either member can be told to discard the old id.
a> STOP REPLICA;
a> CHANGE MASTER TO IGNORE_SERVER_IDS = (1);
a> START REPLICA;
.expect consistent
