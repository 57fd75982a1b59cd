.title Under ROW, truncating a temporary table stops a MySQL 5.1 replica
.note The rule is on here. Compare --rule truncate-temporary-always-logged=off.
.profile mysql-5.1.41
.defaults binlog_format=ROW

CREATE TEMPORARY TABLE x (id INT) ENGINE=MyISAM;
TRUNCATE TABLE x;
.expect replica stopped 1146 when truncate-temporary-always-logged=on
.expect consistent when truncate-temporary-always-logged=off
