.title A session with a temporary table cannot change its format
.note "replsim policy show format-fixed-with-temporary-tables" gives the value of this rule in each release.
.defaults binlog_format=STATEMENT

CREATE TEMPORARY TABLE x (id INT);
SET binlog_format = 'ROW';
.expect error 3745
