.title Restore a backup, and replay the log around a bad DELETE
.server m
.server copy

m> CREATE TABLE t (id INT PRIMARY KEY);
m> INSERT INTO t VALUES (1);
.backup nightly m
m> INSERT INTO t VALUES (2);
.mark before m
m> DELETE FROM t;
.mark after m
m> INSERT INTO t VALUES (3);

.note The whole log does not fit the backup.
.restore nightly copy
.replay m -> copy
.expect replay-failed

.replay m -> copy --start-position=${nightly.pos} --stop-position=${before.pos}
.replay m -> copy --start-position=${after.pos}
copy> SELECT id FROM t;
.expect rows (1), (2), (3)
