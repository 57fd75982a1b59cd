.title MariaDB numbers every transaction, with no gtid_mode
.note The rule is on here. Compare --rule domain-gtids=off.
.profile mariadb-10.11

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
SELECT '${source.gtids}';
.expect rows ('0-1-1')
