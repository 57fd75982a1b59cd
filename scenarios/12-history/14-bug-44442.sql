.title Bug#44442: replaying a binary log after the binlog cache overflowed
.profile mysql-5.1.41
.defaults binlog_format=ROW max_binlog_cache_size=8192 binlog_cache_size=4096
.server source
.server copy
.question An INSERT into MyISAM needs more than max_binlog_cache_size, and the binary log is later replayed on another server. What goes wrong?

source> CREATE TABLE n (v TEXT) ENGINE=MyISAM;
.checkpoint before

.note These rows overflow the binlog cache, and MyISAM keeps them. The server logs an incident event to mark the gap
.note (the rule cache-overflow).
.fault
source> INSERT INTO n VALUES (REPEAT('a', 9000)), (REPEAT('b', 9000)), (REPEAT('c', 9000));
.expect error 1197
.note Before 5.1.36 a replay ran on past the gap. Now mysqlbinlog prints invalid SQL there, to stop it (the rule
.note incident-stops-replay).
.replay source -> copy
.expect error 1064

.answer replication-stops, statement-fails, write-lost, data-differs: The INSERT fails with error 1197, and MyISAM keeps rows that are not logged, so the server logs an incident event. mysqlbinlog prints invalid SQL for it, and the replay stops with error 1064.
.fix
.note The fix for the gap itself is a max_binlog_cache_size that can hold the statement.
.rewind before
.restart source max_binlog_cache_size=1048576
.restart copy max_binlog_cache_size=1048576
source> INSERT INTO n VALUES (REPEAT('a', 9000)), (REPEAT('b', 9000)), (REPEAT('c', 9000));
.replay source -> copy
copy> SELECT COUNT(*) FROM n;
.expect rows (3)
