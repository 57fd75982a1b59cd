.title Bug#46572: under ROW, dropping a missing temporary table left a stray event
.note The rule is off here. Compare --rule drop-temporary-not-logged-in-row=on.
.profile mysql-5.1.37
.defaults binlog_format=ROW

CREATE TABLE n (id INT PRIMARY KEY, v INT) ENGINE=MyISAM;
DROP TEMPORARY TABLE IF EXISTS nope;
.expect binlog 'DROP TEMPORARY' when drop-temporary-not-logged-in-row=off
.expect binlog 'CREATE TABLE n' when drop-temporary-not-logged-in-row=on
