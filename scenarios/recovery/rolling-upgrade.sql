.title Upgrading a replica first shows a new reserved word
.profile mysql-5.7
.include ../pair.topology

m> CREATE TABLE players (id INT PRIMARY KEY, rank INT);
m> INSERT INTO players VALUES (1, 5);
.restart s profile=mysql-8.0
m> UPDATE players SET rank = 4;
.expect consistent when binlog_format=ROW
.expect replica stopped 1064 when binlog_format=STATEMENT,MIXED
