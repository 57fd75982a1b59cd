.title Upgrading from 5.7 to 8.0, replica first
.server source profile=mysql-5.7
.server replica profile=mysql-8.0
.replicate source -> replica

source> CREATE TABLE players (id INT PRIMARY KEY, `rank` INT) CHARACTER SET latin1;
source> INSERT INTO players VALUES (1, 5);

.note MySQL 8 reserves the word RANK, and a logged statement is parsed again by the replica.
source> SET binlog_format = STATEMENT;
source> UPDATE players SET rank = 4;
.expect replica stopped 1064

.note The fix: do that one by hand and skip it. Under ROW the replica is safe, until the application is moved to it.
replica> UPDATE players SET `rank` = 4;
replica> SET GLOBAL sql_replica_skip_counter = 1;
replica> START REPLICA;
source> SET binlog_format = ROW;
source> UPDATE players SET rank = 3;
.expect no divergence
.expect replica running
