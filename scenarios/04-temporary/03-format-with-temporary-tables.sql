.title Changing the format while a temporary table is open
.question A session creates a temporary table under ROW, and then sets binlog_format to STATEMENT. What goes wrong?

source> CREATE TABLE totals (n INT);
.note Under ROW, CREATE TEMPORARY TABLE is not logged, so the replica does not have this table.
source> CREATE TEMPORARY TABLE work (n INT);
.expect binlog 'CREATE TABLE totals'

.note The replica could not run a statement that reads the table, so the server refuses to switch to STATEMENT.
.fault
source> SET binlog_format = STATEMENT;
.expect error

.answer statement-fails: The SET fails. The temporary table was never logged, so the replica could not run a statement that reads it.
.fix
.note The fix: choose the format before making temporary tables.
source> DROP TEMPORARY TABLE work;
source> SET binlog_format = STATEMENT;
source> CREATE TEMPORARY TABLE work (n INT);
source> INSERT INTO work VALUES (1), (2);
source> INSERT INTO totals SELECT SUM(n) FROM work;
.expect consistent
