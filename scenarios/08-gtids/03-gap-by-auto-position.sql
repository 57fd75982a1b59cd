.title An old gap in the GTIDs, when auto-positioning is turned on
.defaults gtid_mode=ON
.server source
.server replica
.replicate source -> replica using=file

source> CREATE TABLE prices (id INT PRIMARY KEY, cents INT);
source> INSERT INTO prices VALUES (1, 100);

.note The replica is moved past one transaction. A later one overwrites that row, so no harm is left.
replica> STOP REPLICA;
source> UPDATE prices SET cents = 110;
.mark past source
source> UPDATE prices SET cents = 120;
replica> CHANGE REPLICATION SOURCE TO SOURCE_LOG_FILE = '${past.file}', SOURCE_LOG_POS = ${past.pos};
replica> START REPLICA;
.expect consistent

.note Auto-positioning fills the gap, however old it is, and so out of order.
replica> STOP REPLICA;
replica> CHANGE REPLICATION SOURCE TO SOURCE_AUTO_POSITION = 1;
replica> START REPLICA;
.expect divergence prices

.note The fix: write the row again on the source. Next time, close such gaps first, with empty transactions.
source> UPDATE prices SET cents = 125;
.expect consistent
