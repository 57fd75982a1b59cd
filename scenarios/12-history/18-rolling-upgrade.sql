.title Upgrading from 5.7 to 8.0, replica first
.server source profile=mysql-5.7
.server replica profile=mysql-8.0
.replicate source -> replica
.question The replica is already on MySQL 8.0. Under STATEMENT, the 5.7 source updates a column named rank, without quotes. What goes wrong?

source> CREATE TABLE players (id INT PRIMARY KEY, `rank` INT) CHARACTER SET latin1;
source> INSERT INTO players VALUES (1, 5);

.note MySQL 8 reserves the word RANK, and a logged statement is parsed again by the replica.
source> SET binlog_format = STATEMENT;
.fault
source> UPDATE players SET rank = 4;
.expect replica stopped 1064

.answer replication-stops: RANK is a reserved word in MySQL 8.0. The replica parses the logged statement again, and stops with syntax error 1064.
.fix
.note The fix: run that UPDATE by hand and skip it. Under ROW the replica does not parse the SQL, but the application
.note must quote the name before it moves to 8.0.
replica> UPDATE players SET `rank` = 4;
replica> SET GLOBAL sql_replica_skip_counter = 1;
replica> START REPLICA;
source> SET binlog_format = ROW;
source> UPDATE players SET rank = 3;
.expect no divergence
.expect replica running
