.title MySQL 5.1 logs the drop of a table and a temporary table as one statement
.note The rule is on here. Compare --rule drop-logged-as-written=off.
.profile mysql-5.1.41
.defaults binlog_format=STATEMENT

CREATE TABLE n (id INT PRIMARY KEY, v INT) ENGINE=MyISAM;
CREATE TEMPORARY TABLE x (id INT);
DROP TABLE n, x;
.expect binlog 'CREATE TEMPORARY', 'DROP TABLE' when drop-logged-as-written=on
.expect binlog 'DROP TABLE', 'DROP TEMPORARY' when drop-logged-as-written=off
