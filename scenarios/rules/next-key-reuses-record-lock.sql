.title Widening a row's lock to its gap does not queue behind those who wait for the row
.note The rule is on here. Compare --rule next-key-reuses-record-lock=off.
.server m
.server s
.replicate m -> s

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
INSERT INTO t VALUES (10, 0), (20, 0), (30, 0);
m/a> BEGIN;
m/a> DELETE FROM t WHERE id = 20;
m/b> DELETE FROM t WHERE id = 20;
.expect no error
m/a> SELECT COUNT(*) FROM t FOR SHARE;
.expect no error
