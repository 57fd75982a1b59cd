.title Keeping scratch work out of the log
.defaults binlog_format=STATEMENT
.question Under STATEMENT, a job fills a temporary table with sql_log_bin off, then turns logging on and stores the table's sum. What goes wrong?

source> CREATE TABLE totals (n INT);
source> CREATE TEMPORARY TABLE work (n INT);

.note To spare the replica, the job fills its scratch table with logging off.
source> SET sql_log_bin = 0;
source> INSERT INTO work VALUES (1), (2);
source> SET sql_log_bin = 1;

.note The replica runs this INSERT ... SELECT on its own copy of the temporary table, which is empty.
.fault
source> INSERT INTO totals SELECT SUM(n) FROM work;
.expect divergence totals

.answer data-differs: The replica's copy of the temporary table is empty, because its rows were not logged. The replica stores NULL where the source stores 3.
.fix
.note The fix: a logged statement must not read rows that were not logged. Put the result in a user variable, whose
.note value is logged.
source> SELECT SUM(n) INTO @total FROM work;
source> UPDATE totals SET n = @total;
.expect consistent
