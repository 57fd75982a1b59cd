.title Bug#46265: unsafe statements flooded the error log, whatever log_warnings said
.note The rule is off here. Compare --rule unsafe-log-obeys-log-warnings=on.
.profile mysql-5.1.37
.defaults binlog_format=STATEMENT

CREATE TABLE n (id INT PRIMARY KEY, v INT) ENGINE=MyISAM;
SET GLOBAL log_warnings = 0;
DELETE FROM n LIMIT 1;
DELETE FROM n LIMIT 1;
.expect warning 1592
.expect errorlog 'Unsafe statement' 2 when unsafe-log-obeys-log-warnings=off
.expect no errorlog when unsafe-log-obeys-log-warnings=on
