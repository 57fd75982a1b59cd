.title A transaction's second statement changes InnoDB and MyISAM, and fails
.profile mysql-5.1.41
.defaults binlog_format=ROW
.question On MySQL 5.1.41 under ROW, a transaction's second INSERT fails after its trigger has written to MyISAM. What goes wrong at the COMMIT?

source> CREATE TABLE t (id INT PRIMARY KEY) ENGINE=InnoDB;
source> CREATE TABLE n (id INT) ENGINE=MyISAM;
source> CREATE TRIGGER t_to_n AFTER INSERT ON t FOR EACH ROW INSERT INTO n VALUES (NEW.id);
.checkpoint before

source> BEGIN;
source> INSERT INTO t VALUES (1);
.note MySQL 5.1 has one binlog cache (the rule single-transaction-cache). Discarding this statement's events would lose
.note the MyISAM row, and keeping them logs an InnoDB row that was undone.
.fault
source> INSERT INTO t VALUES (2), (2);
.expect error 1062
source> COMMIT;
.expect divergence t

.answer data-differs, statement-fails: One binlog cache holds both the MyISAM row, which must be logged, and the undone InnoDB row, which must not. The server keeps both, so the replica commits a row that the source does not have.
.fix
.note The fix came with MySQL 5.5: a second cache, for the rows of non-transactional tables.
.rewind before
.restart replica profile=mysql-5.7
.restart source profile=mysql-5.7
source> BEGIN;
source> INSERT INTO t VALUES (1);
source> INSERT INTO t VALUES (2), (2);
.expect error 1062
source> COMMIT;
.expect consistent
