.title The order that one window leaves decides the ties of the next
.note The rule is on here. Compare --rule windows-sort-in-turn=off.

CREATE TABLE t (id INT PRIMARY KEY, v INT);
INSERT INTO t VALUES (1, 0), (2, 0);
SELECT id, ROW_NUMBER() OVER (ORDER BY id DESC), ROW_NUMBER() OVER (ORDER BY v) FROM t ORDER BY id;
.expect rows (1, 2, 2), (2, 1, 1) when windows-sort-in-turn=on
.expect rows (1, 2, 1), (2, 1, 2) when windows-sort-in-turn=off
