.title A new replica is cloned, with its configuration
.server source server_id=1
.server relay server_id=2
.server clone server_id=3
.replicate source -> relay -> clone
.question The last replica of a chain comes up with the same server_id as the source at the top. What goes wrong when the source writes?

source> CREATE TABLE orders (id INT PRIMARY KEY);
.note The clone comes up with the source's server_id. A replica compares its id only with that of its direct source, so
.note there is no error.
clone> STOP REPLICA;
clone> SET GLOBAL server_id = 1;
clone> START REPLICA;
.mark missed relay

.note A replica discards events that carry its own server_id, because in a ring those would be its own changes coming
.note back.
.fault
source> INSERT INTO orders VALUES (1);
.expect replica running
.expect dropped-events on clone
.expect divergence orders on clone

.answer data-differs, write-lost: A replica discards events that carry its own server_id. The clone drops everything that the source writes, while both of its threads keep running.
.fix
.note The fix: give the clone its own server_id, and move its position back so that it reads the dropped events again.
clone> STOP REPLICA;
clone> SET GLOBAL server_id = 3;
clone> CHANGE REPLICATION SOURCE TO SOURCE_LOG_FILE = '${missed.file}', SOURCE_LOG_POS = ${missed.pos};
clone> START REPLICA;
.expect consistent
