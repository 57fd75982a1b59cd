.title Once MIXED had turned to rows, a replica was never told to drop a temporary table
.note "replsim policy show mixed-logs-temporary-drops" gives the value of this rule in each release.
.profile mysql-5.1.30
.defaults binlog_format=MIXED

CREATE TABLE n (id INT PRIMARY KEY, v INT) ENGINE=MyISAM;
CREATE TEMPORARY TABLE x (id INT);
INSERT INTO n VALUES (1, LENGTH(UUID()));
DROP TEMPORARY TABLE x;
.expect binlog 'BEGIN | Write_rows | COMMIT' when mixed-logs-temporary-drops=never,on-disconnect
.expect binlog 'DROP TEMPORARY' when mixed-logs-temporary-drops=always
