.title MySQL 5.7.20 logs the drop of a temporary table that it never logged
.note The rule is on here. Compare --rule drop-temporary-always-logged=off.
.profile mysql-5.7
.defaults binlog_format=ROW

CREATE TEMPORARY TABLE x (id INT);
DROP TEMPORARY TABLE x;
.expect binlog 'DROP TEMPORARY TABLE IF EXISTS'
