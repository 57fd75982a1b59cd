.title MySQL 5.1 does not know that UPDATE IGNORE is unsafe
.note "replsim policy show unknown-unsafe-reasons" gives the value of this rule in each release.
.profile mysql-5.1.41
.defaults binlog_format=STATEMENT

CREATE TABLE n (id INT PRIMARY KEY, v INT) ENGINE=MyISAM;
UPDATE IGNORE n SET id = id + 1;
.expect no warning 1592
