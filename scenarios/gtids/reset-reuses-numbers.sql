.title After its log is reset, a source gives out GTIDs that its replica already has
.defaults gtid_mode=ON
.include ../pair.topology

m> CREATE TABLE t (id INT PRIMARY KEY);
m> INSERT INTO t VALUES (1);
s> STOP REPLICA;
m> RESET MASTER;
m> INSERT INTO t VALUES (2);
m> INSERT INTO t VALUES (3);
m> INSERT INTO t VALUES (4);
s> START REPLICA;
.expect replica running
.expect gtid-reused
.expect divergence test.t
