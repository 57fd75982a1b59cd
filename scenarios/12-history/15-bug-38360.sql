.title Bug#38360: a BLACKHOLE relay, and row events
.profile mysql-5.1.30
.rule blackhole-accepts-row-events=off
.defaults binlog_format=MIXED
.server source
.server relay
.server leaf
.replicate source -> relay -> leaf
.question Before MySQL 5.1.29, a relay keeps its table in the BLACKHOLE engine, and the source sends it a row event. What goes wrong?

source> CREATE TABLE n (id INT PRIMARY KEY) ENGINE=MyISAM;
.note This relay uses BLACKHOLE, so it stores no rows and only passes the binary log on.
relay> SET sql_log_bin = 0;
relay> ALTER TABLE n ENGINE=BLACKHOLE;
.checkpoint before

.note With the rule blackhole-accepts-row-events off, as before 5.1.29, that engine can log only statements.
source> SET binlog_format = ROW;
.fault
source> INSERT INTO n VALUES (1);
.expect replica stopped on relay

.answer replication-stops: BLACKHOLE could then be logged only in statement format. The relay cannot apply the row event and stops, so nothing more reaches the leaf.
.fix
.note The fix, until the upgrade, was to log statements.
.rewind before
source> INSERT INTO n VALUES (1);
leaf> SELECT id FROM n;
.expect rows (1)
