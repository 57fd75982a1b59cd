.title Moving from STATEMENT to ROW, starting with the source
.defaults binlog_format=STATEMENT

source> CREATE TABLE orders (id INT PRIMARY KEY);

.note binlog_format is not replicated, and a replica logs what it applies. It can turn text into rows, but not back.
source> SET binlog_format = ROW;
source> INSERT INTO orders VALUES (1);
.expect replica stopped 1666

.note The fix: change the replicas first, from the end of the chain upwards.
replica> STOP REPLICA;
replica> SET GLOBAL binlog_format = ROW;
replica> START REPLICA;
.expect consistent
