.title MySQL 5.7 has no UUID_TO_BIN
.note "replsim policy show inventory" gives the value of this rule in each release.
.profile mysql-5.7

SELECT UUID_TO_BIN(UUID());
.expect error 1305
