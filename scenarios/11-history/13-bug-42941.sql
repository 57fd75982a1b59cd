.title Bug#42941: mysqlbinlog --database, with row events
.profile mysql-5.1.30
.defaults binlog_format=ROW
.server source
.server copy

source> CREATE TABLE n (id INT);
source> INSERT INTO n VALUES (1);

.note Only the database shop is wanted. The mysqlbinlog of 5.1.30 drops the CREATE TABLE, and lets all rows through.
.replay source -> copy --database=shop
.expect error 1146

.note The fix, from 5.1.37, is the rule mysqlbinlog-database-filters-rows.
.restart source profile=mysql-5.1.37
.restart copy profile=mysql-5.1.37
.replay source -> copy --database=shop
.expect no error
