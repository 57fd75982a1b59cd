.title Recovering from a DELETE with no WHERE
.server live
.server copy

live> CREATE TABLE orders (id INT PRIMARY KEY);
live> INSERT INTO orders VALUES (1);
.note A backup records the log position at which it was taken.
.backup nightly live
live> INSERT INTO orders VALUES (2);
.mark before live
live> DELETE FROM orders;
.mark after live
live> INSERT INTO orders VALUES (3);

.note Restore it, and replay the log. But the whole log has things that the backup has too.
.restore nightly copy
.replay live -> copy
.expect replay-failed

.note The fix: start at the backup's position, and go round the mistake.
.replay live -> copy --start-position=${nightly.pos} --stop-position=${before.pos}
.replay live -> copy --start-position=${after.pos}
copy> SELECT id FROM orders;
.expect rows (1), (2), (3)
