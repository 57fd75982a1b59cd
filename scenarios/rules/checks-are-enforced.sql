.title MySQL 5.7 parses a CHECK and forgets it
.note The rule is off here. Compare --rule checks-are-enforced=on.
.profile mysql-5.7

CREATE TABLE t (v INT CHECK (v > 0));
INSERT INTO t VALUES (0);
.expect affected 1
