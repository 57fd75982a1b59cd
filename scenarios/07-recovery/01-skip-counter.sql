.title Skipping one event to clear an error

source> CREATE TABLE orders (id INT PRIMARY KEY);
replica> INSERT INTO orders VALUES (1);

source> BEGIN;
source> INSERT INTO orders VALUES (1);
source> INSERT INTO orders VALUES (2);
source> COMMIT;
.expect replica stopped 1062

.note The counter never stops inside a transaction. Replication looks healthy, but order 2 went with the duplicate.
replica> SET GLOBAL sql_replica_skip_counter = 1;
replica> START REPLICA;
.expect replica running
.expect divergence orders

.note The fix: read what you skip, and do the rest of it by hand. Or remove the cause, and skip nothing.
replica> INSERT INTO orders VALUES (2);
.expect consistent
