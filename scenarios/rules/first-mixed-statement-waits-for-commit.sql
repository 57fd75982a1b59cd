.title Bug#40116: a transaction's first statement was logged as committed, and then rolled back
.note The rule is off here. Compare --rule first-mixed-statement-waits-for-commit=on.
.profile mysql-5.1.30

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
CREATE TABLE n (id INT PRIMARY KEY, v INT) ENGINE=MyISAM;
CREATE TRIGGER t_to_n AFTER INSERT ON t FOR EACH ROW INSERT INTO n VALUES (NEW.id, 0);
BEGIN;
INSERT INTO t VALUES (1, 0);
ROLLBACK;
.expect binlog 'BEGIN | INSERT | COMMIT' when first-mixed-statement-waits-for-commit=off
.expect divergence t when first-mixed-statement-waits-for-commit=off
.expect binlog 'BEGIN | INSERT | ROLLBACK' when first-mixed-statement-waits-for-commit=on
