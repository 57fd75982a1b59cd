.title Bug#38360: before MySQL 5.1.29, a BLACKHOLE relay could not pass rows on
.note The rule is on here. Compare --rule blackhole-accepts-row-events=off.
.profile mysql-5.1.30
.defaults binlog_format=ROW
.server m
.server s
.replicate m -> s

CREATE TABLE n (id INT PRIMARY KEY, v INT) ENGINE=MyISAM;
s> SET sql_log_bin = 0;
s> ALTER TABLE n ENGINE=BLACKHOLE;
m> INSERT INTO n VALUES (1, 0);
m> UPDATE n SET v = 2;
.expect binlog 'BEGIN | Update_rows | COMMIT' on s when blackhole-accepts-row-events=on
.expect replica stopped when blackhole-accepts-row-events=off
.note The relay's own table is empty, as is the point of it.
.expect divergence n when blackhole-accepts-row-events=on
.expect schema-difference when blackhole-accepts-row-events=on
