.title Bug#46572: dropping a temporary table that is not there
.profile mysql-5.1.37
.defaults binlog_format=ROW

.note Under ROW nothing about temporary tables should be logged. 5.1.37 takes a missing one for an ordinary table.
source> DROP TEMPORARY TABLE IF EXISTS nothing;
.expect binlog 'DROP TEMPORARY'

.note The fix, from 5.1.40, is the rule drop-temporary-not-logged-in-row.
.restart source profile=mysql-5.1.40
source> CREATE TABLE n (id INT);
source> DROP TEMPORARY TABLE IF EXISTS nothing;
.expect binlog 'CREATE TABLE n'
.expect consistent
