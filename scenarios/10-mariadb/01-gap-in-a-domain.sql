.title A gap in MariaDB's GTIDs
.profile mariadb-10.11

source> CREATE TABLE events (id INT PRIMARY KEY);
replica> STOP SLAVE;
source> INSERT INTO events VALUES (2);
source> INSERT INTO events VALUES (3);

.note A MariaDB replica keeps only its last GTID in each domain. Unlike MySQL, it cannot know of a gap before that.
replica> SET GLOBAL gtid_slave_pos = '0-1-2';
replica> START SLAVE;
.expect replica running
.expect divergence events

.note The fix: nothing will send it again, so make up for it by hand, without logging.
replica> SET sql_log_bin = 0;
replica> INSERT INTO events VALUES (2);
.expect consistent
