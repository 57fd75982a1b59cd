.title MariaDB's INSERT IGNORE of one row fails on a CHECK
.note The rule is on here. Compare --rule single-row-ignore-heeds-checks=off.
.profile mariadb-10.11

CREATE TABLE t (v INT CHECK (v > 0));
INSERT IGNORE INTO t VALUES (0);
.expect error 4025
