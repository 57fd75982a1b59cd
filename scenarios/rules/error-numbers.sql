.title MariaDB reports a failed CHECK as 4025, where MySQL has 3819
.note "replsim policy show error-numbers" gives the value of this rule in each release.
.profile mariadb-10.11

CREATE TABLE t (v INT CHECK (v > 0));
INSERT INTO t VALUES (0);
.expect error 4025
