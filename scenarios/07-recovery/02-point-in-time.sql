.title Recovering from a DELETE with no WHERE
.server live
.server copy
.question To undo a DELETE, the DBA restores last night's backup and replays the whole binary log on it. What goes wrong?

live> CREATE TABLE orders (id INT PRIMARY KEY);
live> INSERT INTO orders VALUES (1);
.note A backup records the log position at which it was taken.
.backup nightly live
live> INSERT INTO orders VALUES (2);
.mark before live
live> DELETE FROM orders;
.mark after live
live> INSERT INTO orders VALUES (3);

.note The DBA restores the backup and replays the whole binary log, which includes changes that the backup already has.
.restore nightly copy
.fault
.replay live -> copy
.expect replay-failed

.answer replication-stops, statement-fails: The start of the binary log repeats what the backup already has, so the replay fails at CREATE TABLE. A replay of the whole log would also repeat the DELETE.
.fix
.note The fix: replay from the backup's position up to the DELETE, and then from just after the DELETE.
.replay live -> copy --start-position=${nightly.pos} --stop-position=${before.pos}
.replay live -> copy --start-position=${after.pos}
copy> SELECT id FROM orders;
.expect rows (1), (2), (3)
