.title A wrong position on a replica that has GTIDs but no auto-positioning
.defaults gtid_mode=ON
.server source
.server replica
.replicate source -> replica using=file
.question GTIDs are on, but the replica follows by file position, and is given a position one transaction too far. What goes wrong?

source> CREATE TABLE events (id INT PRIMARY KEY);
replica> STOP REPLICA;
source> INSERT INTO events VALUES (2);
.mark too_far source
source> INSERT INTO events VALUES (3);

.note The replica is given a position one transaction too far. Without auto-positioning, it never asks for earlier
.note transactions.
.fault
replica> CHANGE REPLICATION SOURCE TO SOURCE_LOG_FILE = '${too_far.file}', SOURCE_LOG_POS = ${too_far.pos};
replica> START REPLICA;
.expect replica running
.expect divergence events

.answer data-differs, gtids-wrong, write-lost: Without auto-positioning, the replica never asks for the transaction that it jumped over. It runs on with a missing row and a gap in gtid_executed.
.fix
.note The fix: with SOURCE_AUTO_POSITION=1, the replica sends its whole GTID set, and the source sends every transaction
.note that is not in it.
replica> STOP REPLICA;
replica> CHANGE REPLICATION SOURCE TO SOURCE_AUTO_POSITION = 1;
replica> START REPLICA;
.expect consistent
