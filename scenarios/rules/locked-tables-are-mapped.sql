.title A trigger that changes nothing still adds a group to the log
.note The rule is on here. Compare --rule locked-tables-are-mapped=off.
.defaults binlog_format=ROW

CREATE TABLE t (id INT PRIMARY KEY) ENGINE=InnoDB;
CREATE TABLE n (id INT PRIMARY KEY) ENGINE=MyISAM;
CREATE TRIGGER tidy AFTER INSERT ON t FOR EACH ROW DELETE FROM n WHERE id = NEW.id;
INSERT INTO t VALUES (1);
.expect binlog 'BEGIN | COMMIT', 'BEGIN | Write_rows: test.t | COMMIT'
