.title A new replica is cloned, with its configuration
.server source server_id=1
.server relay server_id=2
.server clone server_id=3
.replicate source -> relay -> clone

source> CREATE TABLE orders (id INT PRIMARY KEY);
.note The clone comes up with the source's id. Only direct neighbours are checked, so nothing complains.
clone> STOP REPLICA;
clone> SET GLOBAL server_id = 1;
clone> START REPLICA;
.mark missed relay

.note A server discards events that carry its own id, taking them to have come round a ring.
source> INSERT INTO orders VALUES (1);
.expect replica running
.expect dropped-events on clone
.expect divergence orders on clone

.note The fix: an id of its own, and a second reading of what it dropped.
clone> STOP REPLICA;
clone> SET GLOBAL server_id = 3;
clone> CHANGE REPLICATION SOURCE TO SOURCE_LOG_FILE = '${missed.file}', SOURCE_LOG_POS = ${missed.pos};
clone> START REPLICA;
.expect consistent
