.title Keeping scratch work out of the log
.defaults binlog_format=STATEMENT

source> CREATE TABLE totals (n INT);
source> CREATE TEMPORARY TABLE work (n INT);

.note To spare the replica, the job fills its scratch table with logging off.
source> SET sql_log_bin = 0;
source> INSERT INTO work VALUES (1), (2);
source> SET sql_log_bin = 1;

.note The replica runs this on its own copy, which is empty.
source> INSERT INTO totals SELECT SUM(n) FROM work;
.expect divergence totals

.note The fix: what is logged must not read what was not. A user variable carries the result across.
source> SELECT SUM(n) INTO @total FROM work;
source> UPDATE totals SET n = @total;
.expect consistent
