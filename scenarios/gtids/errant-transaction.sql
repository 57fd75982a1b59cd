.title An errant transaction does nothing until its server is promoted
.defaults gtid_mode=ON
.include ../trio.topology

.note Someone makes a database on each replica, instead of once on the source.
s1> CREATE DATABASE scratch;
s2> SET sql_log_bin = 0;
s2> CREATE DATABASE scratch;
.expect replica running
.expect errant-gtid on s1
.expect no errant-gtid on s2
.expect schema-difference
.checkpoint healthy

.note s1 is promoted, and sends s2 the transaction that s2 never had.
.crash m
s1> STOP REPLICA;
s1> RESET REPLICA ALL;
s2> STOP REPLICA;
s2> CHANGE MASTER TO MASTER_HOST = 's1', MASTER_AUTO_POSITION = 1;
s2> START REPLICA;
.expect replica stopped 1007 on s2

.note An empty transaction under that GTID on the source would have made every server count it as done.
.rewind healthy
m> SET gtid_next = '${s1.uuid}:1';
m> BEGIN;
m> COMMIT;
m> SET gtid_next = AUTOMATIC;
m> CREATE DATABASE IF NOT EXISTS scratch;
.expect consistent
