.title Bug#46640: a replayed log kept its old server_id, and circled a ring for ever
.note The rule is off here. Compare --rule binlog-statement-keeps-server-id=on.
.profile mysql-5.1.40
.server old server_id=9
.server a
.server b
.replicate a -> b -> a

old> CREATE TABLE IF NOT EXISTS n (id INT);
.replay old -> a
.expect loop when binlog-statement-keeps-server-id=off
.expect consistent when binlog-statement-keeps-server-id=on
