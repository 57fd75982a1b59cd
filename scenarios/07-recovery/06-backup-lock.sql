.title A backup runs on the replica
.question A backup holds FLUSH TABLES WITH READ LOCK on the replica while the source takes an order. What goes wrong?

source> CREATE TABLE orders (id INT PRIMARY KEY);
.note The SQL thread waits for locks like any other session. Both replication threads still show as running.
replica/backup> FLUSH TABLES WITH READ LOCK;
.fault
source> INSERT INTO orders VALUES (1);
.expect replica running
.expect replica behind

.answer other, replication-stops: The SQL thread waits for the backup's global read lock, so the replica falls behind until the lock is released. Both threads still show as running, and there is no error.
.fix
.note The fix: hold the lock only long enough to take a snapshot, as mysqldump --single-transaction does.
replica/backup> START TRANSACTION WITH CONSISTENT SNAPSHOT;
replica/backup> UNLOCK TABLES;
.expect consistent
replica/backup> SELECT COUNT(*) FROM orders;
.expect rows (0)
