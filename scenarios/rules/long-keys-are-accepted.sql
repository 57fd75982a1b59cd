.title MariaDB indexes a TEXT column without a length
.note "replsim policy show long-keys-are-accepted" gives the value of this rule in each release.
.profile mariadb-10.11

CREATE TABLE t (v TEXT, KEY (v));
.expect no error
