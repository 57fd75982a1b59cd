.title Bug#47678: another session overtook MyISAM rows that waited in the cache
.note The rule is off here. Compare --rule flush-early-nontrans-rows=on.
.profile mysql-5.1.40
.defaults binlog_format=ROW
.server m
.server s
.replicate m -> s

CREATE TABLE n (id INT PRIMARY KEY, v INT) ENGINE=MyISAM;
m/a> BEGIN;
m/a> INSERT INTO n VALUES (1, 0);
m/b> UPDATE n SET v = 2;
m/a> COMMIT;
.expect replica stopped 1032 when flush-early-nontrans-rows=off
.expect consistent when flush-early-nontrans-rows=on
