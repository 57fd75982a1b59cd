.title Deleting a parent and its child together logs the child, which the replica's cascade has removed
.note The rule is on here. Compare --rule cascaded-rows-logged-again=off.
.defaults binlog_format=ROW

CREATE TABLE p (id INT PRIMARY KEY);
CREATE TABLE c (id INT PRIMARY KEY, p INT, FOREIGN KEY (p) REFERENCES p (id) ON DELETE CASCADE);
INSERT INTO p VALUES (1);
INSERT INTO c VALUES (1, 1);
DELETE p, c FROM p JOIN c ON c.p = p.id WHERE p.id = 1;
.expect replica stopped 1032
