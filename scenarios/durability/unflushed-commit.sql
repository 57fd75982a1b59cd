.title With innodb_flush_log_at_trx_commit=2, a power loss undoes a commit that the replica has
.defaults innodb_flush_log_at_trx_commit=2 sync_binlog=1
.include ../pair.topology

m> CREATE TABLE orders (id INT PRIMARY KEY);
m> INSERT INTO orders VALUES (1);
.note The operating system has the redo log, so a crash of the process loses nothing.
.crash m
.start m
.expect consistent
m> INSERT INTO orders VALUES (2);
.powerloss m
.start m
.expect divergence orders
