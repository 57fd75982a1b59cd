.title RESET MASTER without a log
.note "replsim policy show reset-needs-binary-log" gives the value of this rule in each release.
.profile mariadb-10.11
.server only log_bin=OFF
RESET MASTER;
.expect error 1186
