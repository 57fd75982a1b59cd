.title A power loss with sync_binlog=0
.defaults sync_binlog=0
.question With sync_binlog=0, the source commits an order, sends it to the replica, and loses power. What goes wrong when it comes back?

source> CREATE TABLE orders (id INT PRIMARY KEY);
source> FLUSH BINARY LOGS;
.checkpoint before

.note The source sends events that are not yet on its disk. After the power loss, the replica is ahead of it.
source> INSERT INTO orders VALUES (1);
.fault
.powerloss source
.start source
.expect replica stopped

.answer replication-stops, write-lost, data-differs: The end of the source's binary log never reached the disk, though the replica had already received it. The replica asks for a position past the end of the file, and its I/O thread stops.
.fix
.note The fix: sync_binlog=1 puts each transaction on the disk before it is sent.
.rewind before
source> SET GLOBAL sync_binlog = 1;
source> INSERT INTO orders VALUES (1);
.powerloss source
.start source
.expect consistent
