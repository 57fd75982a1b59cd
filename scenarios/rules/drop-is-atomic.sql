.title DROP TABLE drops nothing if one of its tables is missing
.note The rule is on here. Compare --rule drop-is-atomic=off.

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
DROP TABLE t, nope;
.expect error 1051
SELECT COUNT(*) FROM t;
.expect rows (0)
