.title MariaDB gives a TEXT column a default
.note The rule is on here. Compare --rule text-can-have-default=off.
.profile mariadb-10.11

CREATE TABLE t (v TEXT DEFAULT 'none');
.expect no error
