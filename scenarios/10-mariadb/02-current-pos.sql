.title A local write on a replica that uses current_pos
.profile mariadb-10.11

source> CREATE TABLE orders (id INT PRIMARY KEY);
replica> STOP SLAVE;
replica> CHANGE MASTER TO MASTER_USE_GTID = current_pos;

.note current_pos counts what the replica logs by itself. It now asks to resume from a GTID that its source never had.
replica> CREATE DATABASE IF NOT EXISTS test;
replica> START SLAVE;
.expect replica stopped 1236
.expect errant-gtid

.note The fix: slave_pos counts only what came by replication.
replica> STOP SLAVE;
replica> CHANGE MASTER TO MASTER_USE_GTID = slave_pos;
replica> START SLAVE;
source> INSERT INTO orders VALUES (1);
.expect replica running
.expect no divergence
.note The write is still in the replica's log. With sql_log_bin=0 it would never have been.
