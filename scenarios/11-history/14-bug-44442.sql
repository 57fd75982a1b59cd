.title Bug#44442: replaying a log that has a known gap
.profile mysql-5.1.41
.defaults binlog_format=ROW max_binlog_cache_size=8192 binlog_cache_size=4096
.server source
.server copy

source> CREATE TABLE n (v TEXT) ENGINE=MyISAM;
.checkpoint before

.note These rows overflow the cache, and MyISAM keeps them. Under the rule cache-overflow, an incident event says so.
source> INSERT INTO n VALUES (REPEAT('a', 9000)), (REPEAT('b', 9000)), (REPEAT('c', 9000));
.expect error 1197
.note Before 5.1.36 a replay ran on past the gap. The rule incident-stops-replay puts invalid SQL there, on purpose.
.replay source -> copy
.expect error 1064

.note The fix for the gap itself is a cache that can hold the statement.
.rewind before
.restart source max_binlog_cache_size=1048576
.restart copy max_binlog_cache_size=1048576
source> INSERT INTO n VALUES (REPEAT('a', 9000)), (REPEAT('b', 9000)), (REPEAT('c', 9000));
.replay source -> copy
copy> SELECT COUNT(*) FROM n;
.expect rows (3)
