.title A replica is stopped for longer than the source keeps its logs
.defaults gtid_mode=ON
.question The replica is stopped for maintenance for longer than the source's binlog_expire_logs_seconds. What goes wrong when it is started again?

source> CREATE TABLE orders (id INT PRIMARY KEY);
.note Here the source keeps its binary logs for 5 seconds, where a real one would keep them for days.
source> SET GLOBAL binlog_expire_logs_seconds = 5;
replica> STOP REPLICA;
source> INSERT INTO orders VALUES (1);
source> FLUSH BINARY LOGS;
.checkpoint before

.note The source deletes expired files when it starts a new one. It does not check what a stopped replica still needs.
.advance 8s
source> FLUSH BINARY LOGS;
.fault
replica> START REPLICA;
.expect replica stopped 13114

.answer replication-stops: The file that held order 1 has expired, so the source cannot send it. The I/O thread stops with error 1236 (13114 on MySQL 8), and the replica must get that transaction elsewhere or be rebuilt.
.fix
.note The fix: go back, and keep the logs for longer than any outage of a replica, and than the age of the last backup.
.rewind before
source> SET GLOBAL binlog_expire_logs_seconds = 604800;
.advance 8s
source> FLUSH BINARY LOGS;
replica> START REPLICA;
.expect consistent
