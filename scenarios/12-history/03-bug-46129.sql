.title Bug#46129: a MyISAM statement fails after InnoDB work
.profile mysql-5.1.37
.question On MySQL 5.1.37, a transaction inserts into InnoDB, has an INSERT into MyISAM fail half-way, and commits. What goes wrong?

source> CREATE TABLE t (id INT PRIMARY KEY) ENGINE=InnoDB;
source> CREATE TABLE n (id INT PRIMARY KEY) ENGINE=MyISAM;
.checkpoint before

source> BEGIN;
source> INSERT INTO t VALUES (1);
.note When this statement fails, 5.1.37 writes the whole binlog cache to the log and ends it with ROLLBACK. See the rule
.note every-write-enlists-log.
.fault
source> INSERT INTO n VALUES (1), (1);
.expect error 1062
source> COMMIT;
.expect divergence t

.answer data-differs, statement-fails, write-lost: When the MyISAM statement fails, the server logs the whole transaction so far with a ROLLBACK. The source goes on to commit its InnoDB row, and the replica never has it.
.fix
.note The fix: from 5.1.38, a failed statement leaves the transaction in the binlog cache. This is the rule
.note failed-statement-keeps-transaction, which caused the bug of the next lesson.
.rewind before
.restart source profile=mysql-5.1.40
source> BEGIN;
source> INSERT INTO t VALUES (1);
source> INSERT INTO n VALUES (1), (1);
.expect error 1062
source> COMMIT;
.expect consistent
