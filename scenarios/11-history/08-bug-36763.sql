.title Bug#36763: TRUNCATE under MIXED and READ COMMITTED
.profile mysql-5.1.30
.defaults binlog_format=MIXED

source> CREATE TABLE t (id INT PRIMARY KEY) ENGINE=InnoDB;
source> INSERT INTO t VALUES (1), (2);
.checkpoint before

.note 5.1.30 treats it as a DELETE, and so chooses rows. But InnoDB empties the table without reporting any.
source> SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED;
source> TRUNCATE TABLE t;
.expect divergence t

.note The fix, from 5.1.32, is the rule truncate-is-always-a-statement.
.rewind before
.restart source profile=mysql-5.1.37
source> SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED;
source> TRUNCATE TABLE t;
.expect consistent
