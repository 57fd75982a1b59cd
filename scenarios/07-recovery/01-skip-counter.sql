.title Skipping one event to clear an error
.question The replica stops on a duplicate key in a transaction with two INSERTs. The DBA sets sql_replica_skip_counter to 1 and starts it again. What goes wrong?

source> CREATE TABLE orders (id INT PRIMARY KEY);
replica> INSERT INTO orders VALUES (1);

source> BEGIN;
source> INSERT INTO orders VALUES (1);
source> INSERT INTO orders VALUES (2);
source> COMMIT;
.expect replica stopped 1062

.note The skip counter always skips to the end of a transaction. Replication looks healthy, but order 2 was skipped
.note along with the duplicate.
.fault
replica> SET GLOBAL sql_replica_skip_counter = 1;
replica> START REPLICA;
.expect replica running
.expect divergence orders

.answer data-differs, write-lost, replication-stops: After the stop, the skip counter skips the whole transaction and not just the duplicate. Replication runs again, but the replica never gets order 2.
.fix
.note The fix: read the transaction before you skip it, and apply the rest of it by hand. Or remove the duplicate row,
.note and skip nothing.
replica> INSERT INTO orders VALUES (2);
.expect consistent
