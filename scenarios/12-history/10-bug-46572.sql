.title Bug#46572: dropping a temporary table that is not there
.profile mysql-5.1.37
.defaults binlog_format=ROW
.question On MySQL 5.1.37 under ROW, a session runs DROP TEMPORARY TABLE IF EXISTS for a table that does not exist. What goes wrong?

.note Under ROW nothing about temporary tables should be logged. 5.1.37 takes a missing one for an ordinary table.
.fault
source> DROP TEMPORARY TABLE IF EXISTS nothing;
.expect binlog 'DROP TEMPORARY'

.answer other: The DROP is written to the binary log, though ROW should log nothing about temporary tables. No data differs, but the log has a needless event.
.fix
.note The fix: from 5.1.40, this DROP is not logged under ROW. This is the rule drop-temporary-not-logged-in-row.
.restart source profile=mysql-5.1.40
source> CREATE TABLE n (id INT);
source> DROP TEMPORARY TABLE IF EXISTS nothing;
.expect binlog 'CREATE TABLE n'
.expect consistent
