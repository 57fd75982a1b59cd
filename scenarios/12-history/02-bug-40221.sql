.title Bug#40221: a statement fails in the middle of a transaction
.profile mysql-5.1.30
.defaults binlog_format=ROW
.question On MySQL 5.1.30 under ROW, an UPDATE fails on its second row, and the transaction then commits. What goes wrong?

source> CREATE TABLE t (id INT PRIMARY KEY) ENGINE=InnoDB;
.checkpoint before

source> BEGIN;
source> INSERT INTO t VALUES (1), (2);
.note InnoDB undoes the first row's change, but 5.1.30 leaves its row event in the binlog cache.
.fault
source> UPDATE t SET id = 3;
.expect error 1062
source> COMMIT;
.expect divergence t

.answer data-differs, statement-fails: The UPDATE fails with error 1062 and InnoDB undoes it, but the event for its first row stays in the binlog cache. The COMMIT logs that event, so the replica applies a change that the source undid.
.fix
.note The fix: from 5.1.31, the row events of a failed statement are discarded. This is the rule
.note failed-statement-rows-discarded.
.rewind before
.restart source profile=mysql-5.1.37
source> BEGIN;
source> INSERT INTO t VALUES (1), (2);
source> UPDATE t SET id = 3;
.expect error 1062
source> COMMIT;
.expect consistent
