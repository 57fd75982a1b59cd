.title MDEV-6957: marking a single statement for skipping
.profile mariadb-10.11
.defaults binlog_format=STATEMENT
.rule skip-replication-not-per-statement=off
.server source
.server copy
.question On a MariaDB of 2014, SET STATEMENT turns skip_replication on for one INSERT. What goes wrong when the binary log is replayed?

source> CREATE TABLE visits (id INT PRIMARY KEY);
.checkpoint before

.note This lesson turns off the rule skip-replication-not-per-statement, so the server behaves as it did in 2014. SET
.note STATEMENT flags the INSERT, but not its BEGIN.
.fault
source> SET STATEMENT skip_replication = 1 FOR INSERT INTO visits VALUES (1);
.note So mysqlbinlog's output changes the variable inside a transaction, which no server allows.
.replay source -> copy
.expect error 1929

.answer replication-stops, statement-fails: The INSERT has the flag and its BEGIN does not, so mysqlbinlog prints a SET of skip_replication inside the transaction. The server refuses that with error 1929, and the replay stops.
.fix
.note The fix: a plain SET flags the whole transaction. Today's MariaDB refuses skip_replication in SET STATEMENT.
.rewind before
source> SET skip_replication = 1;
source> INSERT INTO visits VALUES (1);
.replay source -> copy
copy> SELECT id FROM visits;
.expect rows (1)
