.title The source's logs are reset to free some disk
.defaults gtid_mode=ON
.question While the replica is stopped, the DBA frees disk space with RESET BINARY LOGS AND GTIDS, and the source takes three more orders. What goes wrong?

source> CREATE TABLE orders (id INT PRIMARY KEY);
source> INSERT INTO orders VALUES (1);
replica> STOP REPLICA;
.checkpoint before

.note RESET BINARY LOGS AND GTIDS also empties gtid_executed, so the source numbers its transactions from 1 again.
.fault
source> RESET BINARY LOGS AND GTIDS;
source> INSERT INTO orders VALUES (2);
source> INSERT INTO orders VALUES (3);
source> INSERT INTO orders VALUES (4);
.note The replica already has GTIDs 1 and 2, so it does not ask for the new transactions with those numbers.
replica> START REPLICA;
.expect replica running
.expect gtid-reused
.expect divergence orders

.answer gtids-wrong, data-differs, write-lost: The reset empties gtid_executed, so the source uses GTIDs 1 and 2 again. The replica already has those numbers, and misses two orders without any error.
.fix
.note The fix: go back, and use PURGE BINARY LOGS, which removes files and keeps their GTIDs in gtid_executed.
.rewind before
source> FLUSH BINARY LOGS;
source> PURGE BINARY LOGS TO '${source.file}';
source> INSERT INTO orders VALUES (2);
replica> START REPLICA;
.expect consistent
