.title Bug#47287: a transaction's first statement changes InnoDB and MyISAM, and fails
.profile mysql-5.1.40
.defaults binlog_format=ROW
.question On MySQL 5.1.40 under ROW, a transaction's first INSERT fails after its trigger has written to MyISAM. What goes wrong at the COMMIT?

source> CREATE TABLE t (id INT PRIMARY KEY) ENGINE=InnoDB;
source> CREATE TABLE n (id INT) ENGINE=MyISAM;
source> CREATE TRIGGER t_to_n AFTER INSERT ON t FOR EACH ROW INSERT INTO n VALUES (NEW.id);
.checkpoint before

.note The MyISAM row must be logged, so the binlog cache is kept. The undone InnoDB row is in it too, and is logged at
.note the COMMIT.
source> BEGIN;
.fault
source> INSERT INTO t VALUES (1), (1);
.expect error 1062
source> COMMIT;
.expect divergence t

.answer data-differs, statement-fails: The failed statement's events stay in the binlog cache, because the MyISAM row must be logged. The InnoDB row is committed with them, so the replica has a row that the source undid.
.fix
.note The fix: from 5.1.41, those rows are logged at once, with a ROLLBACK. This is the rule
.note flush-early-failed-mixed-rows.
.rewind before
.restart source profile=mysql-5.1.41
source> BEGIN;
source> INSERT INTO t VALUES (1), (1);
.expect error 1062
source> COMMIT;
.expect consistent
