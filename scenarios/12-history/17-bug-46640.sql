.title Bug#46640: replaying a third server's log into a ring
.profile mysql-5.1.40
.server old server_id=9
.server a
.server b
.replicate a -> b -> a
.question On MySQL 5.1.40, the binary log of a server outside a ring is replayed on one member of the ring. What goes wrong?

old> CREATE TABLE IF NOT EXISTS n (id INT);
.checkpoint before

.note The BINLOG statement at the start of mysqlbinlog's output gives the session the old server's server_id. No member
.note of the ring discards events with that id.
.fault
.replay old -> a
.expect loop

.answer event-loops: The BINLOG statement at the start of the replay gives the session the outside server's server_id. No member of the ring has that id, so the replayed event goes round for ever.
.fix
.note The fix: from 5.1.41, the session keeps its own server's id. This is the rule binlog-statement-keeps-server-id.
.rewind before
.restart a profile=mysql-5.1.41
.replay old -> a
.expect consistent
