.title A versioned comment runs only on a release that is new enough
.note "replsim policy show server-version" gives the value of this rule in each release.
.profile mysql-5.7

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
INSERT INTO t VALUES (1, 1 /*!80000 + 1 */);
SELECT v FROM t;
.expect rows (1)
