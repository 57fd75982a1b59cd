.title The default of a computed column
.note "replsim policy show computed-columns-get-defaults" gives the value of this rule in each release.
CREATE TABLE t SELECT 1 AS n;
INSERT INTO t VALUES ();
.expect affected 1
