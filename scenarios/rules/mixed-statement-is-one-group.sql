.title MariaDB logs a statement's rows of both engines together
.note The rule is on here. Compare --rule mixed-statement-is-one-group=off.
.profile mariadb-10.11
.defaults binlog_format=ROW

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
CREATE TABLE n (id INT PRIMARY KEY, v INT) ENGINE=MyISAM;
CREATE TRIGGER t_to_n AFTER INSERT ON t FOR EACH ROW INSERT INTO n VALUES (NEW.id, 0);
INSERT INTO t VALUES (1, 0);
.expect binlog 'BEGIN | Write_rows: test.n | Write_rows: test.t | COMMIT'
