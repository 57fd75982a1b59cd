.title Bug#36763: TRUNCATE under MIXED and READ COMMITTED
.profile mysql-5.1.30
.defaults binlog_format=MIXED
.question On MySQL 5.1.30, with MIXED and READ COMMITTED, the source truncates an InnoDB table. What goes wrong?

source> CREATE TABLE t (id INT PRIMARY KEY) ENGINE=InnoDB;
source> INSERT INTO t VALUES (1), (2);
.checkpoint before

.note 5.1.30 treats TRUNCATE as a DELETE, and so chooses row format. But InnoDB empties the table without producing any
.note row events.
source> SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED;
.fault
source> TRUNCATE TABLE t;
.expect divergence t

.answer data-differs, write-lost: The server chooses row format for the TRUNCATE, but InnoDB empties the table without producing row events. The replica keeps all of its rows.
.fix
.note The fix: from 5.1.32, TRUNCATE is always logged as a statement. This is the rule truncate-is-always-a-statement.
.rewind before
.restart source profile=mysql-5.1.37
source> SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED;
source> TRUNCATE TABLE t;
.expect consistent
