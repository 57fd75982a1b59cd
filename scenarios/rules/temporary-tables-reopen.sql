.title A statement may use one temporary table more than once
.note The rule is off here. Compare --rule temporary-tables-reopen=on.

CREATE TEMPORARY TABLE t (id INT);
SELECT COUNT(*) FROM t AS a, t AS b;
.expect error 1137
