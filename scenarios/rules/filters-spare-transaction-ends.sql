.title A database filter dropped BEGIN and ROLLBACK, so the replica committed what was between
.note The rule is off here. Compare --rule filters-spare-transaction-ends=on.
.profile mysql-5.1.30
.defaults binlog_format=ROW
.server m
.server s replicate_ignore_db=scratch
.replicate m -> s

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
CREATE TABLE n (id INT PRIMARY KEY, v INT) ENGINE=MyISAM;
CREATE DATABASE scratch;
USE scratch;
BEGIN;
INSERT INTO test.t VALUES (1, 0);
INSERT INTO test.n VALUES (1, 0);
ROLLBACK;
.expect divergence t when filters-spare-transaction-ends=off
.expect no divergence when filters-spare-transaction-ends=on
