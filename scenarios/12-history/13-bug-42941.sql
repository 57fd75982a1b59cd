.title Bug#42941: mysqlbinlog --database, with row events
.profile mysql-5.1.30
.defaults binlog_format=ROW
.server source
.server copy
.question The mysqlbinlog of MySQL 5.1.30 replays a row-format log with --database=shop, and the log has changes to another database. What goes wrong?

source> CREATE TABLE n (id INT);
source> INSERT INTO n VALUES (1);

.note Only the database shop is wanted. The mysqlbinlog of 5.1.30 drops the CREATE TABLE, and lets all rows through.
.fault
.replay source -> copy --database=shop
.expect error 1146

.answer replication-stops, statement-fails: The option filters out the other database's CREATE TABLE, but not its row events. They name a table that does not exist, so the replay stops with error 1146.
.fix
.note The fix: from 5.1.37, --database filters row events too. This is the rule mysqlbinlog-database-filters-rows.
.restart source profile=mysql-5.1.37
.restart copy profile=mysql-5.1.37
.replay source -> copy --database=shop
.expect no error
