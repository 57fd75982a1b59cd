.title Bug#28976: a MyISAM table whose trigger writes to InnoDB
.profile mysql-5.1.37

source> CREATE TABLE t (id INT) ENGINE=InnoDB;
source> CREATE TABLE n (id INT) ENGINE=MyISAM;
source> CREATE TRIGGER n_to_t AFTER INSERT ON n FOR EACH ROW INSERT INTO t VALUES (NEW.id);
.checkpoint before

.note 5.1.37 looks only at the table that a statement names. This goes straight to the log, and the replica commits it.
source> BEGIN;
source> INSERT INTO n VALUES (1);
source> ROLLBACK;
.expect divergence t

.note The fix, from 5.1.39, is the rule mixed-statement-uses-cache.
.rewind before
.restart source profile=mysql-5.1.40
source> BEGIN;
source> INSERT INTO n VALUES (1);
source> ROLLBACK;
.expect consistent
