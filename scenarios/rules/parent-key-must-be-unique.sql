.title MySQL 8.4 refuses a foreign key to an index that is not unique
.note The rule is on here. Compare --rule parent-key-must-be-unique=off.

CREATE TABLE p (k INT, KEY (k));
CREATE TABLE c (k INT, FOREIGN KEY (k) REFERENCES p (k));
.expect error 6125
