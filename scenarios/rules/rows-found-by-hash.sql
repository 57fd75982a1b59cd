.title Without a key, the applier deletes every row that it finds before it stops for a missing one
.note The rule is on here. Compare --rule rows-found-by-hash=off.
.defaults binlog_format=ROW
.server m
.server s
.replicate m -> s

CREATE TABLE n (v INT) ENGINE=MyISAM;
INSERT INTO n VALUES (1), (2), (3);
s> DELETE FROM n WHERE v = 2;
m> DELETE FROM n WHERE v > 0;
.expect replica stopped 1032
s> SELECT COUNT(*) FROM n;
.expect rows (0)
