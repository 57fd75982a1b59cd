.title A failed bulk insert takes an earlier insert with it
.note "replsim policy show empty-tables-are-filled-in-bulk" gives the value of this rule in each release.
.profile mariadb-10.11

CREATE TABLE t (id INT PRIMARY KEY);
SET unique_checks = 0, foreign_key_checks = 0;
BEGIN;
INSERT INTO t VALUES (1);
INSERT INTO t VALUES (1);
.expect error 1062
COMMIT;
.expect divergence test.t
