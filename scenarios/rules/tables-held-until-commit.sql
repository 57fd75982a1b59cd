.title MySQL 5.1 alters a table that an open transaction has used
.note The rule is off here. Compare --rule tables-held-until-commit=on.
.profile mysql-5.1.41
.server m
.server s
.replicate m -> s

CREATE TABLE n (id INT PRIMARY KEY, v INT) ENGINE=MyISAM;
m/a> BEGIN;
m/a> INSERT INTO n VALUES (1, 0);
m/b> ALTER TABLE n ADD COLUMN w INT;
.expect wait when tables-held-until-commit=on
.expect no wait when tables-held-until-commit=off
