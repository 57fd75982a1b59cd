.title A number that the column cannot hold
.note "replsim policy show constants-are-folded-by-type" gives the value of this rule in each release.
.defaults binlog_format=STATEMENT
CREATE TABLE t (v TINYINT);
DELETE FROM t WHERE v = 1000;
.expect binlog 'CREATE TABLE t'
