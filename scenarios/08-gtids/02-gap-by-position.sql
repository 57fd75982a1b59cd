.title A gap in the GTIDs, when following by file position
.defaults gtid_mode=ON
.server source
.server replica
.replicate source -> replica using=file

source> CREATE TABLE events (id INT PRIMARY KEY);
replica> STOP REPLICA;
source> INSERT INTO events VALUES (2);
.mark too_far source
source> INSERT INTO events VALUES (3);

.note The replica is given a position one transaction too far. By position, it never asks for what lies before.
replica> CHANGE REPLICATION SOURCE TO SOURCE_LOG_FILE = '${too_far.file}', SOURCE_LOG_POS = ${too_far.pos};
replica> START REPLICA;
.expect replica running
.expect divergence events

.note The fix: under auto-positioning it sends its whole GTID set, and the source sends whatever is not in it.
replica> STOP REPLICA;
replica> CHANGE REPLICATION SOURCE TO SOURCE_AUTO_POSITION = 1;
replica> START REPLICA;
.expect consistent
