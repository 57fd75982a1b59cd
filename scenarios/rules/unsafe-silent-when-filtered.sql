.title Bug#42851: a statement that was filtered out was called unsafe
.note The rule is off here. Compare --rule unsafe-silent-when-filtered=on.
.profile mysql-5.1.30
.defaults binlog_format=STATEMENT binlog_ignore_db=test

CREATE TABLE n (id INT PRIMARY KEY, v INT) ENGINE=MyISAM;
DELETE FROM n LIMIT 1;
.expect warning 1592 when unsafe-silent-when-filtered=off
.expect errorlog 'DELETE FROM n LIMIT 1' when unsafe-silent-when-filtered=off
.expect no errorlog when unsafe-silent-when-filtered=on
