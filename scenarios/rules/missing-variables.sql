.title MariaDB has no super_read_only
.profile mariadb-10.11

SET GLOBAL super_read_only = OFF;
.expect error 1193
