.title MySQL does not store the UNHEX of what is not hexadecimal
.note "replsim policy show functions-warn-of-bad-arguments" gives the value of this rule in each release.
CREATE TABLE t (v BLOB);
INSERT INTO t VALUES (UNHEX('zz'));
.expect error 1411
