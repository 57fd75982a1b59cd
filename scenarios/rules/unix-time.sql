.title MySQL 8 counts seconds past 2038
.note "replsim policy show unix-time" gives the value of this rule in each release.
SELECT UNIX_TIMESTAMP('2040-01-01');
.expect rows (2208988800)
