.title A statement fails on both servers, for different reasons
.note The rule is on here. Compare --rule other-error-is-reported=off.
.profile mariadb-10.11
.defaults binlog_format=STATEMENT

CREATE TABLE n (id INT PRIMARY KEY) ENGINE=MyISAM;
replica> SET sql_log_bin = 0;
replica> DROP TABLE n;
source> INSERT INTO n VALUES (1), (1);
.expect error 1062
.expect replica stopped 1146
