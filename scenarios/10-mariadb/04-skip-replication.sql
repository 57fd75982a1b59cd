.title skip_replication, and a copy made by replay
.profile mariadb-10.11
.server source
.server archive replicate_events_marked_for_skip=FILTER_ON_SLAVE
.server rebuilt
.replicate source -> archive
.question The source deletes old orders with skip_replication on, so that an archive replica keeps them. What goes wrong when the archive is rebuilt from the source's binary log?

source> CREATE TABLE orders (id INT PRIMARY KEY);
source> INSERT INTO orders VALUES (1), (2);

.note The source deletes old orders with skip_replication on, so that the archive keeps them. The DELETE is still
.note logged, with a flag.
.mark before source
source> SET skip_replication = 1;
source> DELETE FROM orders WHERE id = 1;
source> SET skip_replication = 0;
archive> SELECT id FROM orders;
.expect rows (1), (2)

.note Only replication filters on that flag. An archive that is rebuilt with mysqlbinlog runs the DELETE.
.fault
.replay source -> rebuilt
rebuilt> SELECT id FROM orders;
.expect rows (2)

.answer data-differs, write-lost: Only replication filters out events that are marked with skip_replication. A replay through mysqlbinlog runs the DELETE, so the rebuilt archive lacks order 1.
.fix
.note The fix: replay the archive's own binary log, which does not have the DELETE.
rebuilt> DROP TABLE orders;
.replay archive -> rebuilt
rebuilt> SELECT id FROM orders;
.expect rows (1), (2)
