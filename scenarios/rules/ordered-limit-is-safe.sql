.title A LIMIT whose rows are fixed need not be warned of
.note The rule is on here. Compare --rule ordered-limit-is-safe=off.
.defaults binlog_format=STATEMENT
.rule ordered-limit-is-safe=on

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
INSERT INTO t VALUES (10, 0), (20, 0), (30, 0);
UPDATE t SET v = 1 WHERE v = 0 ORDER BY id LIMIT 1;
.expect no warning 1592 when ordered-limit-is-safe=on
.expect warning 1592 when ordered-limit-is-safe=off
DELETE FROM t WHERE id = 30 LIMIT 1;
.expect no warning 1592 when ordered-limit-is-safe=on
.note Rows that tie on v can still come in any order.
UPDATE t SET v = 2 ORDER BY v LIMIT 1;
.expect warning 1592
