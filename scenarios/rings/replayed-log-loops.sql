.title On MariaDB, a replayed binlog keeps its server_id and circles a ring
.profile mariadb-10.11
.server old
.server a
.server b
.replicate a -> b -> a using=file

old> CREATE DATABASE IF NOT EXISTS archive;
.checkpoint before
.replay old -> a
.expect loop

.note Replay it on each member instead, without logging.
.rewind before
.replay old -> a --disable-log-bin
.replay old -> b --disable-log-bin
.expect consistent
