.title binlog_ignore_db, and a job that works in the scratch database
.server source binlog_ignore_db=scratch
.server replica
.replicate source -> replica
.question The source has binlog_ignore_db=scratch. Under STATEMENT, a job whose default database is scratch inserts into test.orders. What goes wrong?

source> CREATE DATABASE scratch;
source> CREATE TABLE orders (id INT PRIMARY KEY);

.note What this filter drops never reaches the log, so it is lost to every replica, and to recovery from a backup.
source> SET binlog_format = STATEMENT;
source> USE scratch;
.fault
source> INSERT INTO test.orders VALUES (1);
.expect binlog 'CREATE TABLE orders'
.expect divergence orders

.answer data-differs, write-lost: The filter tests the default database, so the INSERT never reaches the binary log. No replica gets the order, and point-in-time recovery would miss it too.
.fix
.note The fix: add the missing row, and use ROW. Better still, log everything and filter on the replica.
replica> INSERT INTO orders VALUES (1);
source> SET binlog_format = ROW;
source> INSERT INTO test.orders VALUES (2);
.expect consistent
