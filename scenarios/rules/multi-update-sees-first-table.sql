.title In a multi-table UPDATE, the other tables see the new values of the first
.note The rule is on here. Compare --rule multi-update-sees-first-table=off.

CREATE TABLE t (id INT PRIMARY KEY, v INT);
CREATE TABLE u (id INT PRIMARY KEY, v INT);
INSERT INTO t VALUES (1, 1);
INSERT INTO u VALUES (1, 5);
UPDATE t STRAIGHT_JOIN u ON t.id = u.id SET t.v = u.v, u.v = t.v * 2;
SELECT v FROM u;
.expect rows (10)
