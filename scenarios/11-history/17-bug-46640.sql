.title Bug#46640: replaying a third server's log into a ring
.profile mysql-5.1.40
.server old server_id=9
.server a
.server b
.replicate a -> b -> a

old> CREATE TABLE IF NOT EXISTS n (id INT);
.checkpoint before

.note The BINLOG statement that opens each dump gives the session the old server's id, which no member will stop.
.replay old -> a
.expect loop

.note The fix, from 5.1.41, is the rule binlog-statement-keeps-server-id.
.rewind before
.restart a profile=mysql-5.1.41
.replay old -> a
.expect consistent
