.title A crash and a power loss with innodb_flush_log_at_trx_commit=2
.defaults innodb_flush_log_at_trx_commit=2 sync_binlog=1
.question With innodb_flush_log_at_trx_commit=2 and sync_binlog=1, the source first crashes and later loses power, each time just after a commit. What goes wrong?

source> CREATE TABLE orders (id INT PRIMARY KEY);
source> INSERT INTO orders VALUES (1);
.note The redo log has been written to the operating system's cache, so a crash of mysqld alone loses nothing.
.crash source
.start source
.expect consistent
.checkpoint before

.note A power loss takes the unflushed commit from InnoDB. The binary log and the replica still have it.
source> INSERT INTO orders VALUES (2);
.fault
.powerloss source
.start source
.expect divergence orders

.answer data-differs, write-lost: The crash loses nothing, but the power loss takes the last commit from InnoDB's unflushed redo log. The binary log and the replica still have that order, and the source's table does not.
.fix
.note The fix: innodb_flush_log_at_trx_commit=1 flushes the redo log to disk at every commit.
.rewind before
source> SET GLOBAL innodb_flush_log_at_trx_commit = 1;
source> INSERT INTO orders VALUES (2);
.powerloss source
.start source
.expect consistent
