.title Bug#46864: a replica kept the InnoDB half of a statement that failed on both servers
.note The rule is off here. Compare --rule applier-undoes-expected-error=on.
.profile mysql-5.1.40
.defaults binlog_format=STATEMENT
.rule applier-undoes-expected-error=off

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
CREATE TABLE n (id INT PRIMARY KEY, v INT) ENGINE=MyISAM;
CREATE TRIGGER t_to_n AFTER INSERT ON t FOR EACH ROW INSERT INTO n VALUES (NEW.id, 0);
BEGIN;
INSERT INTO t VALUES (1, 0), (1, 0);
.expect error 1062
COMMIT;
.expect divergence t when applier-undoes-expected-error=off
.expect consistent when applier-undoes-expected-error=on
