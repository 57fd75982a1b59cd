.title A crash and a power loss with innodb_flush_log_at_trx_commit=2
.defaults innodb_flush_log_at_trx_commit=2 sync_binlog=1

source> CREATE TABLE orders (id INT PRIMARY KEY);
source> INSERT INTO orders VALUES (1);
.note The operating system has the redo log, so a crash of the process loses nothing.
.crash source
.start source
.expect consistent
.checkpoint before

.note A power loss takes the commit from InnoDB. The binary log and the replica still have it.
source> INSERT INTO orders VALUES (2);
.powerloss source
.start source
.expect divergence orders

.note The fix: flush at every commit.
.rewind before
source> SET GLOBAL innodb_flush_log_at_trx_commit = 1;
source> INSERT INTO orders VALUES (2);
.powerloss source
.start source
.expect consistent
