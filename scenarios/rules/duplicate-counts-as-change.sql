.title An ignored duplicate makes a ROLLBACK incomplete
.note The rule is on here. Compare --rule duplicate-counts-as-change=off.

CREATE TABLE n (id INT PRIMARY KEY) ENGINE=MyISAM;
INSERT INTO n VALUES (1);
BEGIN;
INSERT IGNORE INTO n VALUES (1);
ROLLBACK;
.expect warning 1196
