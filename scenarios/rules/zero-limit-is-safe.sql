.title MariaDB does not warn of LIMIT 0
.note "replsim policy show zero-limit-is-safe" gives the value of this rule in each release.
.profile mariadb-10.11
.defaults binlog_format=STATEMENT
CREATE TABLE t (v INT);
CREATE TABLE u (v INT);
INSERT INTO u SELECT v FROM t LIMIT 0;
.expect no warning 1592
