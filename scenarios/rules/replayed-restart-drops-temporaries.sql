.title A replay drops the temporary tables that were lost in a crash
.note The rule is on here. Compare --rule replayed-restart-drops-temporaries=off.
.defaults binlog_format=STATEMENT
.server m
.server copy

.note After the crash, a new connection has the id of the one that made the temporary table.
m/a> CREATE TABLE t (id INT PRIMARY KEY);
SET pseudo_thread_id = 77;
CREATE TEMPORARY TABLE t (id INT PRIMARY KEY);
.crash m
.start m
m/b> SET pseudo_thread_id = 77;
INSERT INTO t VALUES (2);
.replay m -> copy
copy> SELECT id FROM t;
.expect rows (2)
