.title Moving from STATEMENT to ROW, starting with the source
.defaults binlog_format=STATEMENT
.question The source switches to ROW while its replica, which has a binary log too, is still set to STATEMENT. What goes wrong?

source> CREATE TABLE orders (id INT PRIMARY KEY);

.note binlog_format is not replicated, and a replica logs what it applies. It can log a statement as rows, but it cannot
.note log rows as a statement.
source> SET binlog_format = ROW;
.fault
source> INSERT INTO orders VALUES (1);
.expect replica stopped 1666

.answer replication-stops: The replica must write the row event to its own binary log, and cannot do that in STATEMENT format. Its SQL thread stops with error 1666.
.fix
.note The fix: change the replicas first, starting with the last one in the chain, and change the source last.
replica> STOP REPLICA;
replica> SET GLOBAL binlog_format = ROW;
replica> START REPLICA;
.expect consistent
