.title MDEV-6957: marking a single statement for skipping
.profile mariadb-10.11
.defaults binlog_format=STATEMENT
.rule skip-replication-not-per-statement=off
.server source
.server copy

source> CREATE TABLE visits (id INT PRIMARY KEY);
.checkpoint before

.note With that rule off, the server behaves as it did in 2014. SET STATEMENT marks the INSERT, and not its BEGIN.
source> SET STATEMENT skip_replication = 1 FOR INSERT INTO visits VALUES (1);
.note So mysqlbinlog's output changes the variable inside a transaction, which no server allows.
.replay source -> copy
.expect error 1929

.note The fix: a plain SET marks the whole group. Today's MariaDB refuses the other form.
.rewind before
source> SET skip_replication = 1;
source> INSERT INTO visits VALUES (1);
.replay source -> copy
copy> SELECT id FROM visits;
.expect rows (1)
