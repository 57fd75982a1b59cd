.title Bug#47287: the rows of a failed first statement were committed with the rest
.note The rule is off here. Compare --rule flush-early-failed-mixed-rows=on.
.profile mysql-5.1.40
.defaults binlog_format=ROW

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
CREATE TABLE n (id INT PRIMARY KEY, v INT) ENGINE=MyISAM;
CREATE TRIGGER t_to_n AFTER INSERT ON t FOR EACH ROW INSERT INTO n VALUES (NEW.id, 0);
BEGIN;
INSERT INTO t VALUES (1, 0), (1, 0);
.expect error 1062
.expect binlog 'BEGIN | Write_rows: test.t | Write_rows: test.n | ROLLBACK' when flush-early-failed-mixed-rows=on
COMMIT;
.expect divergence t when flush-early-failed-mixed-rows=off
