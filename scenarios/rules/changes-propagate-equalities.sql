.title A contradiction on a column without an index
.note "replsim policy show changes-propagate-equalities" gives the value of this rule in each release.
.defaults binlog_format=STATEMENT
CREATE TABLE t (v INT);
DELETE FROM t WHERE v = 1 AND v > 1;
.expect binlog 'CREATE TABLE t'
