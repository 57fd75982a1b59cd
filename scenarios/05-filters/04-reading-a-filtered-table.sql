.title A replicated statement reads a table that is left out
.server source
.server replica replicate_ignore_table=test.clicks
.replicate source -> replica

source> CREATE TABLE clicks (page INT);
source> CREATE TABLE daily (total INT);
source> INSERT INTO clicks VALUES (1), (1), (2);
.expect consistent

.note A table filter looks at the tables that a statement changes, not those that it reads.
source> SET binlog_format = STATEMENT;
source> INSERT INTO daily SELECT COUNT(*) FROM clicks;
.expect replica stopped 1146

.note The fix: do that one by hand and skip it. From then on use ROW, whose events read nothing.
replica> INSERT INTO daily VALUES (3);
replica> SET GLOBAL sql_replica_skip_counter = 1;
replica> START REPLICA;
source> SET binlog_format = ROW;
source> INSERT INTO daily SELECT COUNT(*) FROM clicks;
.expect consistent
