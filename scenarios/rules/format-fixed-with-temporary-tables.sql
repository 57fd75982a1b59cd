.title A session with a temporary table cannot change its format
.defaults binlog_format=STATEMENT

CREATE TEMPORARY TABLE x (id INT);
SET binlog_format = 'ROW';
.expect error 3745
