.title Someone tidies up on the replica

.note MySQL 8 logs rows by default. A row event names the row that it changes by its primary key.
source> CREATE TABLE coupons (id INT PRIMARY KEY, used INT);
source> INSERT INTO coupons VALUES (1, 0), (2, 0);

.note Nothing keeps a client from writing to a replica, and the source never hears of it.
replica> DELETE FROM coupons WHERE id = 2;
.expect divergence coupons

.note Much later, the source changes that row. The replica cannot find it, and applies nothing more.
source> UPDATE coupons SET used = 1 WHERE id = 2;
.expect replica stopped 1032

.note The fix: put the row back, so that the event can be applied.
replica> INSERT INTO coupons VALUES (2, 0);
replica> START REPLICA;
.expect consistent

.note Then keep everyone out. Plain read_only would still let an administrator write.
replica> SET GLOBAL super_read_only = ON;
replica> DELETE FROM coupons WHERE id = 2;
.expect error 1290
.expect consistent
