.title MySQL 5.1 has no super_read_only
.note "replsim policy show missing-variables" gives the value of this rule in each release.
.profile mysql-5.1.41

SET GLOBAL super_read_only = OFF;
.expect error 1193
