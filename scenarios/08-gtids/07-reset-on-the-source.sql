.title The source's logs are reset to free some disk
.defaults gtid_mode=ON

source> CREATE TABLE orders (id INT PRIMARY KEY);
source> INSERT INTO orders VALUES (1);
replica> STOP REPLICA;
.checkpoint before

.note This forgets the GTIDs too, so the source starts again from 1.
source> RESET BINARY LOGS AND GTIDS;
source> INSERT INTO orders VALUES (2);
source> INSERT INTO orders VALUES (3);
source> INSERT INTO orders VALUES (4);
.note The replica has had numbers 1 and 2, and does not ask for them.
replica> START REPLICA;
.expect replica running
.expect gtid-reused
.expect divergence orders

.note The fix: go back, and use PURGE, which removes files and remembers their GTIDs.
.rewind before
source> FLUSH BINARY LOGS;
source> PURGE BINARY LOGS TO '${source.file}';
source> INSERT INTO orders VALUES (2);
replica> START REPLICA;
.expect consistent
