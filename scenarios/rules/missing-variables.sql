.title MariaDB has no super_read_only
.note "replsim policy show missing-variables" gives the value of this rule in each release.
.profile mariadb-10.11

SET GLOBAL super_read_only = OFF;
.expect error 1193
