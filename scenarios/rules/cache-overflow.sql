.title MyISAM rows that outgrow the cache leave an incident, which stops the replica
.note "replsim policy show cache-overflow" gives the value of this rule in each release.
.profile mysql-5.1.41
.defaults binlog_format=ROW max_binlog_cache_size=8192 binlog_cache_size=4096

CREATE TABLE n (v TEXT) ENGINE=MyISAM;
SET @long = REPEAT('x', 9000);
INSERT INTO n VALUES (@long), (@long), (@long), (@long);
.expect error 1197
.expect binlog 'Incident' when cache-overflow=incident
.expect replica stopped 1590 when cache-overflow=incident
.expect errorlog 'LOST_EVENTS' on replica when cache-overflow=incident
.expect divergence n when cache-overflow=silent
