.title MySQL 5.1 makes MyISAM tables and logs statements, unless told otherwise
.profile mysql-5.1.41

CREATE TABLE n (id INT);
BEGIN;
INSERT INTO n VALUES (1);
ROLLBACK;
.expect warning 1196
.expect binlog 'INSERT INTO n'
