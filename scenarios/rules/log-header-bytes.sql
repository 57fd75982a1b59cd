.title The first transaction of a MySQL 5.7 log is at 154
.note "replsim policy show log-header-bytes" gives the value of this rule in each release.
.profile mysql-5.7

SELECT ${source.pos};
.expect rows (154)
