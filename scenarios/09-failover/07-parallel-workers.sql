.title A replica with parallel workers crashes
.server source
.server replica replica_parallel_workers=4 replica_preserve_commit_order=OFF skip_replica_start=ON
.replicate source -> replica

source> CREATE TABLE stock (id INT PRIMARY KEY, n INT);
source> INSERT INTO stock VALUES (1, 0), (2, 0);
replica/report> BEGIN;
replica/report> SELECT n FROM stock WHERE id = 1 FOR UPDATE;
.note The first update waits for the report's lock, and another worker commits the second.
source> UPDATE stock SET n = 1 WHERE id = 1;
source> UPDATE stock SET n = 1 WHERE id = 2;

.note The replica is left in a state that the source never had, and that no log position describes.
.crash replica
.start replica
replica> SELECT n FROM stock;
.expect rows (0), (1)
replica> CHANGE REPLICATION SOURCE TO SOURCE_HOST = 'source';
.expect error 1802

.note The fix: fill the gap first. replica_preserve_commit_order=ON keeps gaps from forming.
replica> START REPLICA SQL_THREAD UNTIL SQL_AFTER_MTS_GAPS;
replica> SELECT n FROM stock;
.expect rows (1), (1)
replica> START REPLICA;
.expect consistent
