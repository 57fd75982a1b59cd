.title MySQL 5.1 has no JSON_OBJECT
.note "replsim policy show missing-functions" gives the value of this rule in each release.
.profile mysql-5.1.41

SELECT JSON_OBJECT();
.expect error 1305
