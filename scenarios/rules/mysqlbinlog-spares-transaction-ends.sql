.title mysqlbinlog --database dropped BEGIN and ROLLBACK, so a replay committed what was between
.note The rule is off here. Compare --rule mysqlbinlog-spares-transaction-ends=on.
.profile mysql-5.1.37
.defaults binlog_format=ROW
.server m
.server x

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
CREATE TABLE n (id INT PRIMARY KEY, v INT) ENGINE=MyISAM;
CREATE DATABASE scratch;
USE scratch;
BEGIN;
INSERT INTO test.t VALUES (1, 0);
INSERT INTO test.n VALUES (1, 0);
ROLLBACK;
.replay m -> x --database=test
x> SELECT COUNT(*) FROM t;
.expect rows (1) when mysqlbinlog-spares-transaction-ends=off
.expect rows (0) when mysqlbinlog-spares-transaction-ends=on
