.title MIXED once logged a trigger's AUTO_INCREMENT insert as text
.note The rule is off here. Compare --rule nested-auto-increment-is-unsafe=on.
.profile mysql-5.1.37
.defaults binlog_format=MIXED

CREATE TABLE n (id INT PRIMARY KEY, v INT) ENGINE=MyISAM;
CREATE TABLE audit (id INT AUTO_INCREMENT PRIMARY KEY);
CREATE TRIGGER n_audit AFTER INSERT ON n FOR EACH ROW INSERT INTO audit VALUES (NULL);
INSERT INTO n VALUES (1, 0);
.expect binlog 'Intvar | INSERT INTO n' when nested-auto-increment-is-unsafe=off
.expect binlog 'BEGIN | Write_rows: test.n | Write_rows: test.audit | COMMIT' when nested-auto-increment-is-unsafe=on
