.title MySQL 8.4 refuses a foreign key to an index that is not unique

CREATE TABLE p (k INT, KEY (k));
CREATE TABLE c (k INT, FOREIGN KEY (k) REFERENCES p (k));
.expect error 6125
