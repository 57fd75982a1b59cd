.title Bug#38360: a BLACKHOLE relay, and row events
.profile mysql-5.1.30
.rule blackhole-accepts-row-events=off
.defaults binlog_format=MIXED
.server source
.server relay
.server leaf
.replicate source -> relay -> leaf

source> CREATE TABLE n (id INT PRIMARY KEY) ENGINE=MyISAM;
.note A relay keeps no data, and only passes the log on.
relay> SET sql_log_bin = 0;
relay> ALTER TABLE n ENGINE=BLACKHOLE;
.checkpoint before

.note With the rule blackhole-accepts-row-events off, as before 5.1.29, that engine can log only statements.
source> SET binlog_format = ROW;
source> INSERT INTO n VALUES (1);
.expect replica stopped on relay

.note The fix, until the upgrade, was to log statements.
.rewind before
source> INSERT INTO n VALUES (1);
leaf> SELECT id FROM n;
.expect rows (1)
