.title MySQL takes an empty string for 0 without a word
.note "replsim policy show blank-is-no-number" gives the value of this rule in each release.
CREATE TABLE t (n INT);
INSERT INTO t VALUES ('' + 1);
.expect affected 1
