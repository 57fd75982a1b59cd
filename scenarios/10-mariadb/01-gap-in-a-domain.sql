.title gtid_slave_pos is set by hand on a MariaDB replica
.profile mariadb-10.11
.question On a MariaDB replica, gtid_slave_pos is set one transaction too far. What goes wrong?

source> CREATE TABLE events (id INT PRIMARY KEY);
replica> STOP SLAVE;
source> INSERT INTO events VALUES (2);
source> INSERT INTO events VALUES (3);

.note A MariaDB replica keeps only its last GTID in each domain. Unlike MySQL, it cannot know of a gap before that.
.fault
replica> SET GLOBAL gtid_slave_pos = '0-1-2';
replica> START SLAVE;
.expect replica running
.expect divergence events

.answer data-differs, write-lost, gtids-wrong: MariaDB records only the last GTID of each domain, and takes every earlier one as applied. The replica never fetches the missed row, and its GTID position shows no gap.
.fix
.note The fix: the source will not send that transaction again, so insert the row by hand, with sql_log_bin off.
replica> SET sql_log_bin = 0;
replica> INSERT INTO events VALUES (2);
.expect consistent
