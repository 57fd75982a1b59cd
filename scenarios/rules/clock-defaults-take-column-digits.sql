.title MariaDB fills in the digits of CURRENT_TIMESTAMP
.note "replsim policy show clock-defaults-take-column-digits" gives the value of this rule in each release.
.profile mariadb-10.11

CREATE TABLE t (at TIMESTAMP(3) DEFAULT CURRENT_TIMESTAMP);
.expect no error
