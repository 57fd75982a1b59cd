.title MariaDB gives a TEXT column a default
.profile mariadb-10.11

CREATE TABLE t (v TEXT DEFAULT 'none');
.expect no error
