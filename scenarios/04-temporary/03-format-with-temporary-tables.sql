.title Changing the format while a temporary table is open

source> CREATE TABLE totals (n INT);
.note Under ROW the replica is told nothing of this table.
source> CREATE TEMPORARY TABLE work (n INT);
.expect binlog 'CREATE TABLE totals'

.note A statement that read it could not be run there, so the server refuses to start logging statements.
source> SET binlog_format = STATEMENT;
.expect error

.note The fix: choose the format before making temporary tables.
source> DROP TEMPORARY TABLE work;
source> SET binlog_format = STATEMENT;
source> CREATE TEMPORARY TABLE work (n INT);
source> INSERT INTO work VALUES (1), (2);
source> INSERT INTO totals SELECT SUM(n) FROM work;
.expect consistent
