.title The middle server of a chain dies
.server source
.server relay
.server leaf
.replicate source -> relay -> leaf using=file
.question A chain replicates by file position, and its middle server dies. The DBA points the last replica at the source by changing only SOURCE_HOST. What goes wrong?

source> CREATE TABLE orders (id INT PRIMARY KEY);
source> INSERT INTO orders VALUES (1);
.mark applied source
.crash relay
source> INSERT INTO orders VALUES (2);

.note The leaf's position is one in the relay's binary log, and means nothing on the source. Changing the host discards
.note it, so the leaf starts from the source's oldest file.
leaf> STOP REPLICA;
leaf> CHANGE REPLICATION SOURCE TO SOURCE_HOST = 'source';
.fault
leaf> START REPLICA;
.expect replica stopped 1050 on leaf

.answer replication-stops: With a new host and no position, the leaf reads the source's binary log from the beginning. It repeats transactions that it already has, and stops at CREATE TABLE with error 1050.
.fix
.note The fix: find the leaf's last transaction in the source's binary log with mysqlbinlog, and start just after it.
.note With GTIDs and SOURCE_AUTO_POSITION=1, changing the host would have been enough.
leaf> STOP REPLICA;
leaf> CHANGE REPLICATION SOURCE TO SOURCE_LOG_FILE = '${applied.file}', SOURCE_LOG_POS = ${applied.pos};
leaf> START REPLICA;
.expect replica running on leaf
leaf> SELECT id FROM orders ORDER BY id;
.expect rows (1), (2)
