.title gtid_purged can grow on a server that has run transactions
.note The rule is on here. Compare --rule purged-gtids-can-be-added=off.
.defaults gtid_mode=ON
.server m

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
SET GLOBAL gtid_purged = '00000000-0000-0000-0000-000000000009:1-5';
.expect no error
