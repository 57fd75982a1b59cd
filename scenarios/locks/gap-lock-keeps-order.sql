.title A gap lock is what makes statement logging safe
.note b's INSERT would be logged before a's UPDATE, and the replica would then update the new row too.
.note The gap lock makes it wait until a has committed.
.defaults binlog_format=STATEMENT
.include ../pair.topology

m> CREATE TABLE t (id INT PRIMARY KEY, v INT);
m> INSERT INTO t VALUES (10, 0), (30, 0);
m/a> BEGIN;
m/a> UPDATE t SET v = 1 WHERE id >= 10;
m/b> INSERT INTO t VALUES (20, 0);
.expect wait
m/a> COMMIT;
s> SELECT id, v FROM t;
.expect rows (10, 1), (20, 0), (30, 1)
.expect consistent
