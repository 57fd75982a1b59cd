.title MySQL 5.1 alters a table that an open transaction has used
.profile mysql-5.1.41
.include ../pair.topology

CREATE TABLE n (id INT PRIMARY KEY, v INT) ENGINE=MyISAM;
m/a> BEGIN;
m/a> INSERT INTO n VALUES (1, 0);
m/b> ALTER TABLE n ADD COLUMN w INT;
.expect wait when tables-held-until-commit=on
.expect no wait when tables-held-until-commit=off
