.title A replica that restarts loses the temporary tables of its applier
.defaults binlog_format=STATEMENT
.include ../pair.topology

m> CREATE TABLE totals (n INT);
m> CREATE TEMPORARY TABLE work (n INT);
.crash s
.start s
m> INSERT INTO work VALUES (1);
.expect replica stopped 1146 when binlog_format=STATEMENT
.expect consistent when binlog_format=ROW,MIXED
