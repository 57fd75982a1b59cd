.title Bug#40221: a statement fails in the middle of a transaction
.profile mysql-5.1.30
.defaults binlog_format=ROW

source> CREATE TABLE t (id INT PRIMARY KEY) ENGINE=InnoDB;
.checkpoint before

source> BEGIN;
source> INSERT INTO t VALUES (1), (2);
.note InnoDB undoes the first row's change, but 5.1.30 leaves its event in the cache.
source> UPDATE t SET id = 3;
.expect error 1062
source> COMMIT;
.expect divergence t

.note The fix, from 5.1.31, is the rule failed-statement-rows-discarded.
.rewind before
.restart source profile=mysql-5.1.37
source> BEGIN;
source> INSERT INTO t VALUES (1), (2);
source> UPDATE t SET id = 3;
.expect error 1062
source> COMMIT;
.expect consistent
