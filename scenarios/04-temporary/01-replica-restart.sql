.title The replica restarts in the middle of a batch job
.question Under STATEMENT, a batch job fills a temporary table, and the replica restarts before the job reads it. What goes wrong?

source> CREATE TABLE totals (n INT);
.checkpoint before

.note Later statements may read a temporary table, so under STATEMENT the replica's SQL thread creates it too.
source/job> SET binlog_format = STATEMENT;
source/job> CREATE TEMPORARY TABLE work (n INT);
source/job> INSERT INTO work VALUES (1), (2);
.note The replica loses its copy of the temporary table when it restarts.
.fault
.restart replica
source/job> INSERT INTO totals SELECT SUM(n) FROM work;
.expect replica stopped 1146

.answer replication-stops: The restart drops the replica's copy of the temporary table. The job's next statement reads that table, so the SQL thread stops with error 1146.
.fix
.note The fix: under ROW the temporary table stays on the source, and only the result is logged. Go back and see.
.rewind before
source/job> CREATE TEMPORARY TABLE work (n INT);
source/job> INSERT INTO work VALUES (1), (2);
.restart replica
source/job> INSERT INTO totals SELECT SUM(n) FROM work;
.expect consistent
