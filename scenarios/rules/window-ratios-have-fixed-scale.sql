.title MySQL shows CUME_DIST() as any other DOUBLE
.note The rule is off here. Compare --rule window-ratios-have-fixed-scale=on.

CREATE TABLE t (id INT PRIMARY KEY);
INSERT INTO t VALUES (1), (2);
SELECT CUME_DIST() OVER (ORDER BY id) FROM t;
.expect rows (0.5), (1) when window-ratios-have-fixed-scale=off
.expect rows (0.5000000000), (1.0000000000) when window-ratios-have-fixed-scale=on
