.title The replica restarts in the middle of a batch job

source> CREATE TABLE totals (n INT);
.checkpoint before

.note Later statements may read a temporary table, so under STATEMENT the replica's applier makes one too.
source/job> SET binlog_format = STATEMENT;
source/job> CREATE TEMPORARY TABLE work (n INT);
source/job> INSERT INTO work VALUES (1), (2);
.note It lasts only as long as the replica's process.
.restart replica
source/job> INSERT INTO totals SELECT SUM(n) FROM work;
.expect replica stopped 1146

.note The fix: under ROW the temporary table stays on the source, and only the result is logged. Go back and see.
.rewind before
source/job> CREATE TEMPORARY TABLE work (n INT);
source/job> INSERT INTO work VALUES (1), (2);
.restart replica
source/job> INSERT INTO totals SELECT SUM(n) FROM work;
.expect consistent
