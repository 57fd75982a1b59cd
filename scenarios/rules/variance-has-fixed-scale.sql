.title The digits of a standard deviation
.note "replsim policy show variance-has-fixed-scale" gives the value of this rule in each release.
.profile mariadb-10.11
CREATE TABLE t (v INT);
INSERT INTO t VALUES (1), (2);
SELECT CONCAT(STD(v)) FROM t;
.expect rows ('0.5000')
