.title Bug#44442: a replay ran past a known gap in the log
.note The rule is on here. Compare --rule incident-stops-replay=off.
.profile mysql-5.1.41
.defaults binlog_format=ROW max_binlog_cache_size=8192 binlog_cache_size=4096
.server m
.server x

CREATE TABLE n (v TEXT) ENGINE=MyISAM;
SET @long = REPEAT('x', 9000);
INSERT INTO n VALUES (@long), (@long), (@long), (@long);
.expect error 1197
.replay m -> x
.expect error 1064 when incident-stops-replay=on
.expect no error when incident-stops-replay=off
