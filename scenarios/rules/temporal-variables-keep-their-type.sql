.title A DATE variable that the replica reads as text
.note "replsim policy show temporal-variables-keep-their-type" gives the value of this rule in each release.
.profile mysql-5.7
.defaults binlog_format=STATEMENT
CREATE TABLE t (day BIGINT);
SET sql_mode = '';
CREATE PROCEDURE p(d DATE) INSERT INTO t VALUES (d + 0);
CALL p('2026-01-02');
.expect divergence t
