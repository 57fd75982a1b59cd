.title MySQL 5.1 makes MyISAM tables and logs statements, unless told otherwise
.note "replsim policy show defaults" gives the value of this rule in each release.
.profile mysql-5.1.41

CREATE TABLE n (id INT);
BEGIN;
INSERT INTO n VALUES (1);
ROLLBACK;
.expect warning 1196
.expect binlog 'INSERT INTO n'
