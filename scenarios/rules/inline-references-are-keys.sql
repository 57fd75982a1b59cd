.title MySQL 8 ignores REFERENCES in a column's definition
.note The rule is off here. Compare --rule inline-references-are-keys=on.

CREATE TABLE t (id INT PRIMARY KEY);
CREATE TABLE child (parent INT REFERENCES t (id));
INSERT INTO child VALUES (1);
.expect no error when inline-references-are-keys=off
.expect error 1452 when inline-references-are-keys=on
