.title Bug#40116: a transaction's first statement changes both InnoDB and MyISAM
.profile mysql-5.1.30
.question On MySQL 5.1.30, a transaction starts with an INSERT into InnoDB whose trigger writes to MyISAM, and then rolls back. What goes wrong?

source> CREATE TABLE t (id INT PRIMARY KEY) ENGINE=InnoDB;
source> CREATE TABLE n (id INT) ENGINE=MyISAM;
source> CREATE TRIGGER t_to_n AFTER INSERT ON t FOR EACH ROW INSERT INTO n VALUES (NEW.id);
.checkpoint before

.note So that the MyISAM change is logged in order, 5.1.30 logs the statement at once, as if it were committed.
source> BEGIN;
.fault
source> INSERT INTO t VALUES (1);
source> ROLLBACK;
.expect divergence t

.answer data-differs: The INSERT is logged at once, as if it were committed. The source rolls its InnoDB row back, and the replica keeps it.
.fix
.note The fix: from 5.1.31, the statement stays in the binlog cache until the transaction ends. This is the rule
.note first-mixed-statement-waits-for-commit.
.rewind before
.restart source profile=mysql-5.1.37
source> BEGIN;
source> INSERT INTO t VALUES (1);
source> ROLLBACK;
.expect binlog 'BEGIN | INSERT | ROLLBACK'
.expect consistent
