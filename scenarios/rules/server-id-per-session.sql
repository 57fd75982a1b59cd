.title A MariaDB session can log under another server_id
.note The rule is on here. Compare --rule server-id-per-session=off.
.profile mariadb-10.11

SET SESSION server_id = 9;
CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
SELECT @@gtid_binlog_pos;
.expect rows ('0-9-1')
