.title Bug#46129: a failed statement took its transaction's earlier work out of the log
.note The rule is off here. Compare --rule failed-statement-keeps-transaction=on.
.profile mysql-5.1.37

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
CREATE TABLE n (id INT PRIMARY KEY, v INT) ENGINE=MyISAM;
BEGIN;
INSERT INTO t VALUES (1, 0);
INSERT INTO n VALUES (1, 0), (1, 0);
.expect error 1062
COMMIT;
.expect binlog 'BEGIN | INSERT INTO t | INSERT INTO n | ROLLBACK' when failed-statement-keeps-transaction=off
.expect divergence t when failed-statement-keeps-transaction=off
.expect binlog 'BEGIN | INSERT INTO t | INSERT INTO n | COMMIT' when failed-statement-keeps-transaction=on
