.title A MySQL 5.1 replica logs a user variable under its own server_id, 2
.note The rule is on here. Compare --rule user-variables-carry-own-id=off.
.profile mysql-5.1.41
.defaults binlog_format=STATEMENT
.server m
.server s
.replicate m -> s

CREATE TABLE n (id INT PRIMARY KEY, v INT) ENGINE=MyISAM;
SET @x = 1;
INSERT INTO n VALUES (@x, 0);
s> SHOW BINLOG EVENTS LIMIT 2, 1;
.expect rows ('binlog.000001', 225, 'User var', 2, 268, '@`x`=1')
