.title With one cache, a failed statement's InnoDB rows are committed along with its MyISAM rows
.note The rule is on here. Compare --rule single-transaction-cache=off.
.profile mysql-5.1.41
.defaults binlog_format=ROW

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
CREATE TABLE n (id INT PRIMARY KEY, v INT) ENGINE=MyISAM;
CREATE TRIGGER t_to_n AFTER INSERT ON t FOR EACH ROW INSERT INTO n VALUES (NEW.id, 0);
BEGIN;
INSERT INTO t VALUES (1, 0);
INSERT INTO t VALUES (2, 0), (2, 0);
.expect error 1062
COMMIT;
.expect divergence t when single-transaction-cache=on
.expect consistent when single-transaction-cache=off
