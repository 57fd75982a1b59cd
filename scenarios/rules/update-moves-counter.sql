.title On MySQL 5.7 an UPDATE leaves the counter where the next insert collides
.note The rule is off here. Compare --rule update-moves-counter=on.
.profile mysql-5.7
.server m

CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY);
INSERT INTO t VALUES (NULL);
UPDATE t SET id = 2;
INSERT INTO t VALUES (NULL);
.expect error 1062
