.title A MySQL 5.1.30 replica did not flush MyISAM rows early, though its source would
.note "replsim policy show applied-rows-count-as-changes" gives the value of this rule in each release.
.profile mysql-5.1.30
.defaults binlog_format=ROW
.server m profile=mysql-5.1.37
.server s
.replicate m -> s

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
CREATE TABLE n (id INT PRIMARY KEY, v INT) ENGINE=MyISAM;
BEGIN;
INSERT INTO n VALUES (1, 0);
INSERT INTO t VALUES (1, 0);
COMMIT;
.expect binlog 'BEGIN | Write_rows: test.n | Write_rows: test.t | COMMIT' on s when s.applied-rows-count-as-changes=off
.expect binlog 'BEGIN | Write_rows: test.n | COMMIT', 'BEGIN | Write_rows: test.t | COMMIT' on s when s.applied-rows-count-as-changes=on
