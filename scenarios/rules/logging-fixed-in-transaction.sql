.title MySQL 5.1 lets a transaction leave half of its work out of the log
.note The rule is off here. Compare --rule logging-fixed-in-transaction=on.
.profile mysql-5.1.41

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
BEGIN;
INSERT INTO t VALUES (1, 0);
SET sql_log_bin = 0;
.expect error 1694 when logging-fixed-in-transaction=on
INSERT INTO t VALUES (2, 0);
SET sql_log_bin = 1;
.expect error 1694 when logging-fixed-in-transaction=on
COMMIT;
.expect divergence t when logging-fixed-in-transaction=off
