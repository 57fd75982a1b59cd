.title A ROLLBACK frees its locks before it is logged, so a waiting statement can overtake it
.server m
.server s
.replicate m -> s

m> CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
m> CREATE TABLE n (v INT) ENGINE=MyISAM;
m> INSERT INTO t VALUES (1, 1);
m> INSERT INTO n VALUES (1);
m/a> BEGIN;
m/a> UPDATE t SET v = 5;
m/a> UPDATE n SET v = (SELECT v FROM t);
m/b> UPDATE t, n SET t.v = 2, n.v = n.v * 10;
.hold m/a
m/a> ROLLBACK;
.release m/a
.expect divergence n when binlog_format=STATEMENT
.expect consistent when binlog_format=ROW,MIXED
