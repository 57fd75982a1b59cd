.title A power loss with sync_binlog=0
.defaults sync_binlog=0

source> CREATE TABLE orders (id INT PRIMARY KEY);
source> FLUSH BINARY LOGS;
.checkpoint before

.note The source sends events that are not yet on its disk. After the power loss, the replica is ahead of it.
source> INSERT INTO orders VALUES (1);
.powerloss source
.start source
.expect replica stopped

.note The fix: sync_binlog=1 puts each transaction on the disk before it is sent.
.rewind before
source> SET GLOBAL sync_binlog = 1;
source> INSERT INTO orders VALUES (1);
.powerloss source
.start source
.expect consistent
