.title An instant ALTER takes its lock once, so a query that queued behind it sees the new column
.note The rule is on here. Compare --rule instant-alter=off.
.server m
.server s
.replicate m -> s

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
INSERT INTO t VALUES (10, 0), (20, 0), (30, 0);
m/a> BEGIN;
m/a> SELECT COUNT(*) FROM t;
m/b> ALTER TABLE t ADD COLUMN w INT;
m/c> SELECT * FROM t WHERE id = 10;
.expect rows (10, 0, NULL)
m/a> COMMIT;
