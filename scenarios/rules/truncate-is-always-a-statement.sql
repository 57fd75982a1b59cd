.title Bug#36763: under MIXED and READ COMMITTED, TRUNCATE was not logged
.note The rule is off here. Compare --rule truncate-is-always-a-statement=on.
.profile mysql-5.1.30
.defaults binlog_format=MIXED

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
INSERT INTO t VALUES (10, 0), (20, 0), (30, 0);
SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED;
TRUNCATE TABLE t;
.expect divergence t when truncate-is-always-a-statement=off
.expect consistent when truncate-is-always-a-statement=on
