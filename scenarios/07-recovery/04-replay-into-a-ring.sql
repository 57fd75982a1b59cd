.title An old server's binlog is replayed into a ring
.profile mariadb-10.11
.server old
.server a
.server b
.replicate a -> b -> a using=file

old> CREATE DATABASE IF NOT EXISTS archive;
.checkpoint before

.note On MariaDB a replayed event keeps its first server_id. No member of the ring has that id, so none will stop it.
.replay old -> a
.expect loop

.note The fix: go back, and replay it on each member without logging.
.rewind before
.replay old -> a --disable-log-bin
.replay old -> b --disable-log-bin
.expect consistent
