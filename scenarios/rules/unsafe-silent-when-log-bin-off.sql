.title Bug#41980: a statement that was not logged was called unsafe
.note The rule is off here. Compare --rule unsafe-silent-when-log-bin-off=on.
.profile mysql-5.1.30
.defaults binlog_format=STATEMENT

CREATE TABLE n (id INT PRIMARY KEY, v INT) ENGINE=MyISAM;
SET sql_log_bin = 0;
DELETE FROM n LIMIT 1;
.expect warning 1592 when unsafe-silent-when-log-bin-off=off
.expect no warning 1592 when unsafe-silent-when-log-bin-off=on
