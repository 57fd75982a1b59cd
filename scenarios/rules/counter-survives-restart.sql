.title MySQL 5.7 gives a deleted row's id out again after a restart
.note The rule is off here. Compare --rule counter-survives-restart=on.
.profile mysql-5.7
.server m

CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY);
INSERT INTO t VALUES (NULL), (NULL);
DELETE FROM t WHERE id = 2;
.restart m
m> INSERT INTO t VALUES (NULL);
m> SELECT LAST_INSERT_ID();
.expect rows (2)
