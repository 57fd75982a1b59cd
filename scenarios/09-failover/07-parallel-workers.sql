.title A replica with parallel workers crashes
.server source
.server replica replica_parallel_workers=4 replica_preserve_commit_order=OFF skip_replica_start=ON
.replicate source -> replica
.question With replica_preserve_commit_order=OFF, one worker waits for a lock while another commits a later transaction. What goes wrong when the replica crashes?

source> CREATE TABLE stock (id INT PRIMARY KEY, n INT);
source> INSERT INTO stock VALUES (1, 0), (2, 0);
replica/report> BEGIN;
replica/report> SELECT n FROM stock WHERE id = 1 FOR UPDATE;
.note The first update waits for the report's lock, and another worker commits the second.
source> UPDATE stock SET n = 1 WHERE id = 1;
source> UPDATE stock SET n = 1 WHERE id = 2;

.note The replica is left in a state that the source never had, and that no log position describes.
.fault
.crash replica
.start replica
replica> SELECT n FROM stock;
.expect rows (0), (1)
replica> CHANGE REPLICATION SOURCE TO SOURCE_HOST = 'source';
.expect error 1802

.answer data-differs, statement-fails, replication-stops, other: The replica has the second UPDATE without the first, which is a state that the source never had. No log position describes that gap, so CHANGE REPLICATION SOURCE fails with error 1802 until it is filled.
.fix
.note The fix: fill the gap first, with UNTIL SQL_AFTER_MTS_GAPS. replica_preserve_commit_order=ON keeps gaps from
.note forming.
replica> START REPLICA SQL_THREAD UNTIL SQL_AFTER_MTS_GAPS;
replica> SELECT n FROM stock;
.expect rows (1), (1)
replica> START REPLICA;
.expect consistent
