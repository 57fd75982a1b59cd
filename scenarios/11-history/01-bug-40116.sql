.title Bug#40116: a transaction's first statement changes both kinds of table
.profile mysql-5.1.30

source> CREATE TABLE t (id INT PRIMARY KEY) ENGINE=InnoDB;
source> CREATE TABLE n (id INT) ENGINE=MyISAM;
source> CREATE TRIGGER t_to_n AFTER INSERT ON t FOR EACH ROW INSERT INTO n VALUES (NEW.id);
.checkpoint before

.note To get the MyISAM change out in time, 5.1.30 logs the statement at once, as if it were committed.
source> BEGIN;
source> INSERT INTO t VALUES (1);
source> ROLLBACK;
.expect divergence t

.note The fix, from 5.1.31, is the rule first-mixed-statement-waits-for-commit.
.rewind before
.restart source profile=mysql-5.1.37
source> BEGIN;
source> INSERT INTO t VALUES (1);
source> ROLLBACK;
.expect binlog 'BEGIN | INSERT | ROLLBACK'
.expect consistent
