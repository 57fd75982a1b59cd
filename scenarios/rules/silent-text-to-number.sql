.title Text from a function, read as a number
.note "replsim policy show silent-text-to-number" gives the value of this rule in each release.
CREATE TABLE t (n INT);
INSERT INTO t VALUES (IFNULL('12 kg', 0) + 1);
.expect affected 1
