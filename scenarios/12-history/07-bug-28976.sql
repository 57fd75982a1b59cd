.title Bug#28976: a MyISAM table whose trigger writes to InnoDB
.profile mysql-5.1.37
.question On MySQL 5.1.37, a transaction inserts into a MyISAM table whose trigger writes to InnoDB, and then rolls back. What goes wrong?

source> CREATE TABLE t (id INT) ENGINE=InnoDB;
source> CREATE TABLE n (id INT) ENGINE=MyISAM;
source> CREATE TRIGGER n_to_t AFTER INSERT ON n FOR EACH ROW INSERT INTO t VALUES (NEW.id);
.checkpoint before

.note 5.1.37 looks only at the table that a statement names. This goes straight to the log, and the replica commits it.
source> BEGIN;
.fault
source> INSERT INTO n VALUES (1);
source> ROLLBACK;
.expect divergence t

.answer data-differs: The server sees only the MyISAM table and logs the INSERT at once, outside the transaction. The replica commits the trigger's InnoDB row, which the source rolls back.
.fix
.note The fix: from 5.1.39, such a statement waits in the binlog cache with its transaction. This is the rule
.note mixed-statement-uses-cache.
.rewind before
.restart source profile=mysql-5.1.40
source> BEGIN;
source> INSERT INTO n VALUES (1);
source> ROLLBACK;
.expect consistent
