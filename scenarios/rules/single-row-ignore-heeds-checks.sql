.title MariaDB's INSERT IGNORE of one row fails on a CHECK
.profile mariadb-10.11

CREATE TABLE t (v INT CHECK (v > 0));
INSERT IGNORE INTO t VALUES (0);
.expect error 4025
