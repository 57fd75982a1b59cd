.title The first transaction of a MySQL 5.7 log is at 154
.profile mysql-5.7

SELECT ${source.pos};
.expect rows (154)
