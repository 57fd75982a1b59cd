.title A global read lock on a replica holds its applier up
.include ../pair.topology

m> CREATE TABLE t (id INT PRIMARY KEY);
s/backup> FLUSH TABLES WITH READ LOCK;
m> INSERT INTO t VALUES (1);
.expect replica running
.expect replica behind
s/backup> UNLOCK TABLES;
.expect consistent
