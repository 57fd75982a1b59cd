.title MariaDB logs rolled-back work if the transaction changed MyISAM at all
.note The rule is on here. Compare --rule rollback-logged-by-format=off.
.profile mariadb-10.11
.defaults binlog_format=STATEMENT

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
CREATE TABLE n (id INT PRIMARY KEY, v INT) ENGINE=MyISAM;
BEGIN;
INSERT INTO n VALUES (1, 0);
INSERT INTO t VALUES (1, 0);
ROLLBACK;
.expect binlog 'BEGIN | INSERT INTO n | COMMIT', 'BEGIN | INSERT INTO t | ROLLBACK'
