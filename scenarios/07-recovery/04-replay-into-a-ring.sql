.title An old server's binlog is replayed into a ring
.profile mariadb-10.11
.server old
.server a
.server b
.replicate a -> b -> a using=file
.question The binary log of a retired MariaDB server is replayed on one member of a ring that replicates by file position. What goes wrong?

old> CREATE DATABASE IF NOT EXISTS archive;
.checkpoint before

.note On MariaDB a replayed event keeps its original server_id. No member of the ring has that id, so none discards the
.note event.
.fault
.replay old -> a
.expect loop

.answer event-loops: The replayed event keeps the retired server's server_id. Neither member of the ring has that id, so they pass the event to each other for ever.
.fix
.note The fix: go back, and replay it on each member without logging.
.rewind before
.replay old -> a --disable-log-bin
.replay old -> b --disable-log-bin
.expect consistent
