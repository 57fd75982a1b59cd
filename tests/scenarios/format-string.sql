.title Bug#42634: the text of an unsafe statement reaches the error log as data
.note Before MySQL 5.1.32 it was used as a printf format, and this crashed the source. Only the fix is modelled.
.profile mysql-5.1.41

CREATE TABLE n (v VARCHAR(40)) ENGINE=MyISAM;
INSERT INTO n SELECT '%s%s%s%s%s%s%s%s%s%s%s%s' FROM n LIMIT 1;
.expect errorlog '%s%s%s%s%s%s%s%s%s%s%s%s' 1 when binlog_format=STATEMENT
.expect consistent
