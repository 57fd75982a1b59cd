.title MariaDB reports a failed CHECK as 4025, where MySQL has 3819
.profile mariadb-10.11

CREATE TABLE t (v INT CHECK (v > 0));
INSERT INTO t VALUES (0);
.expect error 4025
