.title An old gap in the GTIDs, when auto-positioning is turned on
.defaults gtid_mode=ON
.server source
.server replica
.replicate source -> replica using=file
.question The replica once jumped over an UPDATE that a later one overwrote, so its data is right. What goes wrong when auto-positioning is turned on?

source> CREATE TABLE prices (id INT PRIMARY KEY, cents INT);
source> INSERT INTO prices VALUES (1, 100);

.note The replica is moved past one transaction. A later one overwrites that row, so the data agrees, but gtid_executed
.note has a gap.
replica> STOP REPLICA;
source> UPDATE prices SET cents = 110;
.mark past source
source> UPDATE prices SET cents = 120;
replica> CHANGE REPLICATION SOURCE TO SOURCE_LOG_FILE = '${past.file}', SOURCE_LOG_POS = ${past.pos};
replica> START REPLICA;
.expect consistent

.note Auto-positioning fetches the missing transaction, however old it is, and the replica applies it out of order.
replica> STOP REPLICA;
replica> CHANGE REPLICATION SOURCE TO SOURCE_AUTO_POSITION = 1;
.fault
replica> START REPLICA;
.expect divergence prices

.answer data-differs, gtids-wrong, write-lost: The source sends the old UPDATE to fill the gap in the replica's GTID set. The replica applies it after the newer one, and its price goes back to 110.
.fix
.note The fix: write the row again on the source. Next time, close such gaps first, with empty transactions.
source> UPDATE prices SET cents = 125;
.expect consistent
