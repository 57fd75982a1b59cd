.title On MariaDB, any database filter drops a statement that had no current database
.note The rule is on here. Compare --rule filters-drop-statements-without-database=off.
.profile mariadb-10.11
.defaults binlog_format=STATEMENT
.server m binlog_ignore_db=other

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
CREATE DATABASE gone;
USE gone;
DROP DATABASE gone;
INSERT INTO test.t VALUES (1, 0);
.expect binlog 'DROP DATABASE'
