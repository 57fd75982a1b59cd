.title MySQL 8.4 counts only in integers
.note "replsim policy show floats-can-auto-increment" gives the value of this rule in each release.
CREATE TABLE t (id FLOAT AUTO_INCREMENT PRIMARY KEY);
.expect error 1063
