.title A replicated statement reads a table that is left out
.server source
.server replica replicate_ignore_table=test.clicks
.replicate source -> replica
.question The replica ignores the table clicks. Under STATEMENT, the source fills another table with INSERT ... SELECT from clicks. What goes wrong?

source> CREATE TABLE clicks (page INT);
source> CREATE TABLE daily (total INT);
source> INSERT INTO clicks VALUES (1), (1), (2);
.expect consistent

.note A table filter looks at the tables that a statement changes, not those that it reads.
source> SET binlog_format = STATEMENT;
.fault
source> INSERT INTO daily SELECT COUNT(*) FROM clicks;
.expect replica stopped 1146

.answer replication-stops: The statement changes a replicated table, so it passes the filter. The replica has no table clicks to read, and stops with error 1146.
.fix
.note The fix: insert that row by hand and skip the statement. From then on use ROW, whose events do not read other
.note tables.
replica> INSERT INTO daily VALUES (3);
replica> SET GLOBAL sql_replica_skip_counter = 1;
replica> START REPLICA;
source> SET binlog_format = ROW;
source> INSERT INTO daily SELECT COUNT(*) FROM clicks;
.expect consistent
