.title MySQL 8 refuses a column's CHECK on another column
.note "replsim policy show column-checks-stay-in-column" gives the value of this rule in each release.
CREATE TABLE t (a INT, b INT CHECK (a < b));
.expect error 3813
