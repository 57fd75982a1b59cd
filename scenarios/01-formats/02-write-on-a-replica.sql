.title Someone tidies up on the replica
.question Someone deletes a row on the replica, and later the source updates that row. What goes wrong?

.note MySQL 8 logs rows by default. The replica finds the row that a row event changes by its primary key.
source> CREATE TABLE coupons (id INT PRIMARY KEY, used INT);
source> INSERT INTO coupons VALUES (1, 0), (2, 0);

.note By default a client may write to a replica, and the source is not told.
.fault
replica> DELETE FROM coupons WHERE id = 2;
.expect divergence coupons

.note Much later, the source changes that row. The replica cannot find it, and its SQL thread stops.
source> UPDATE coupons SET used = 1 WHERE id = 2;
.expect replica stopped 1032

.answer replication-stops, data-differs: The DELETE makes the replica differ, and nothing reports it. When the source's UPDATE arrives, the replica cannot find the row, and its SQL thread stops with error 1032.
.fix
.note The fix: put the row back, so that the event can be applied.
replica> INSERT INTO coupons VALUES (2, 0);
replica> START REPLICA;
.expect consistent

.note Then set super_read_only. Plain read_only would still let an administrator write.
replica> SET GLOBAL super_read_only = ON;
replica> DELETE FROM coupons WHERE id = 2;
.expect error 1290
.expect consistent
