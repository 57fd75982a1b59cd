.title A rolled-back transaction reorders MyISAM writes
.defaults binlog_format=STATEMENT
.include ../pair.topology

m> CREATE TABLE t (id INT PRIMARY KEY) ENGINE=InnoDB;
m> CREATE TABLE n (v INT) ENGINE=MyISAM;
m> INSERT INTO n VALUES (1);
m/a> BEGIN;
m/a> INSERT INTO t VALUES (1);
.note This takes effect at once, but as a statement it is logged only when the transaction ends.
m/a> UPDATE n SET v = v + 1;
m/b> UPDATE n SET v = v * 10;
m/a> ROLLBACK;
.expect warning 1196
.expect binlog 'BEGIN | UPDATE | COMMIT', 'BEGIN | INSERT | UPDATE | ROLLBACK' when binlog_format=STATEMENT

s> SELECT v FROM n;
.expect rows (11) when binlog_format=STATEMENT
.expect rows (20) when binlog_format!=STATEMENT
.expect divergence test.n when binlog_format=STATEMENT
