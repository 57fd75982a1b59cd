.title MariaDB logs the first number that ALTER TABLE gives a row
.note The rule is on here. Compare --rule alter-logs-insert-id=off.
.profile mariadb-10.11

CREATE TABLE t (v INT);
INSERT INTO t VALUES (7);
ALTER TABLE t ADD id INT AUTO_INCREMENT PRIMARY KEY;
.expect binlog 'Intvar | ALTER TABLE t' when alter-logs-insert-id=on
.expect binlog 'ALTER TABLE t' when alter-logs-insert-id=off
