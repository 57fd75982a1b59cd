.title Bug#28976: a MyISAM statement whose trigger wrote to InnoDB went straight to the log
.note The rule is off here. Compare --rule mixed-statement-uses-cache=on.
.profile mysql-5.1.37

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
CREATE TABLE n (id INT PRIMARY KEY, v INT) ENGINE=MyISAM;
CREATE TRIGGER n_to_t AFTER INSERT ON n FOR EACH ROW INSERT INTO t VALUES (NEW.id, 0);
BEGIN;
INSERT INTO n VALUES (1, 0);
ROLLBACK;
.expect divergence t when mixed-statement-uses-cache=off
.expect binlog 'BEGIN | INSERT | ROLLBACK' when mixed-statement-uses-cache=on
