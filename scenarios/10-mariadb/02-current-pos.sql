.title A local write on a replica that uses current_pos
.profile mariadb-10.11
.question A MariaDB replica uses MASTER_USE_GTID=current_pos, and someone runs a statement on it while replication is stopped. What goes wrong at START SLAVE?

source> CREATE TABLE orders (id INT PRIMARY KEY);
replica> STOP SLAVE;
replica> CHANGE MASTER TO MASTER_USE_GTID = current_pos;

.note current_pos includes transactions that were run on the replica itself. The replica now asks to resume from a GTID
.note that its source never had.
.fault
replica> CREATE DATABASE IF NOT EXISTS test;
replica> START SLAVE;
.expect replica stopped 1236
.expect errant-gtid

.answer replication-stops, gtids-wrong: The local statement gets a GTID, which becomes part of gtid_current_pos. The replica asks to resume from a GTID that the source never had, and stops with error 1236.
.fix
.note The fix: use slave_pos, which includes only transactions that came by replication.
replica> STOP SLAVE;
replica> CHANGE MASTER TO MASTER_USE_GTID = slave_pos;
replica> START SLAVE;
source> INSERT INTO orders VALUES (1);
.expect replica running
.expect no divergence
.note The local write is still in the replica's binary log. With sql_log_bin=0 it would not have been logged.
