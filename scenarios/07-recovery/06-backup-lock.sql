.title A backup runs on the replica

source> CREATE TABLE orders (id INT PRIMARY KEY);
.note The applier is a session like any other, and waits for locks. Both threads still show as running.
replica/backup> FLUSH TABLES WITH READ LOCK;
source> INSERT INTO orders VALUES (1);
.expect replica running
.expect replica behind

.note The fix: hold the lock only long enough to take a snapshot, as mysqldump --single-transaction does.
replica/backup> START TRANSACTION WITH CONSISTENT SNAPSHOT;
replica/backup> UNLOCK TABLES;
.expect consistent
replica/backup> SELECT COUNT(*) FROM orders;
.expect rows (0)
