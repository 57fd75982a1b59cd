.title skip_replication, and a copy made by replay
.profile mariadb-10.11
.server source
.server archive replicate_events_marked_for_skip=FILTER_ON_SLAVE
.server rebuilt
.replicate source -> archive

source> CREATE TABLE orders (id INT PRIMARY KEY);
source> INSERT INTO orders VALUES (1), (2);

.note The source purges old orders, and marks the purge so that the archive keeps them. It is logged all the same.
.mark before source
source> SET skip_replication = 1;
source> DELETE FROM orders WHERE id = 1;
source> SET skip_replication = 0;
archive> SELECT id FROM orders;
.expect rows (1), (2)

.note The mark means something only to a replica. An archive that is rebuilt by replay runs the purge.
.replay source -> rebuilt
rebuilt> SELECT id FROM orders;
.expect rows (2)

.note The fix: replay the archive's own log, which never had it.
rebuilt> DROP TABLE orders;
.replay archive -> rebuilt
rebuilt> SELECT id FROM orders;
.expect rows (1), (2)
