.title Bug#35583: a replay created a temporary table for the wrong connection
.note The rule is off here. Compare --rule temp-like-and-truncate-are-thread-specific=on.
.profile mysql-5.1.30
.defaults binlog_format=STATEMENT
.server m
.server x

CREATE TABLE n (id INT PRIMARY KEY, v INT) ENGINE=MyISAM;
m/a> CREATE TEMPORARY TABLE x LIKE n;
m/a> INSERT INTO x VALUES (1, 0);
.replay m -> x
.expect error 1146 when temp-like-and-truncate-are-thread-specific=off
.expect no error when temp-like-and-truncate-are-thread-specific=on
