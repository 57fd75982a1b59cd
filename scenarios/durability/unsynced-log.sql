.title With sync_binlog=0, a power loss leaves the replica ahead of its source
.defaults sync_binlog=0
.include ../pair.topology

m> CREATE TABLE orders (id INT PRIMARY KEY);
m> FLUSH BINARY LOGS;
m> INSERT INTO orders VALUES (1);
.powerloss m
.start m
.expect replica stopped
