.title A replica with its grand-source's server_id discards everything from there
.note Only direct neighbours are checked for equal ids, so nothing reports an error.
.server m server_id=1
.server relay server_id=2
.server s server_id=3
.replicate m -> relay -> s

m> CREATE TABLE t (id INT PRIMARY KEY);
.restart s server_id=1
m> INSERT INTO t VALUES (1);
.expect replica running
.expect dropped-events on s
.expect divergence test.t on s
