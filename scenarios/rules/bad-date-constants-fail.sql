.title MySQL 8 does not compare a date with the empty string
.note "replsim policy show bad-date-constants-fail" gives the value of this rule in each release.
CREATE TABLE t (d DATE);
SELECT * FROM t WHERE d > '';
.expect error 1525
