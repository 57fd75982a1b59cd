.title Bug#40221: the rows of a failed statement were logged
.note The rule is off here. Compare --rule failed-statement-rows-discarded=on.
.profile mysql-5.1.30
.defaults binlog_format=ROW

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
BEGIN;
INSERT INTO t VALUES (1, 0), (2, 0);
UPDATE t SET id = 3 WHERE id < 3;
.expect error 1062
COMMIT;
.expect divergence t when failed-statement-rows-discarded=off
.expect consistent when failed-statement-rows-discarded=on
