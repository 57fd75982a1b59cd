.title The same failure, later in its transaction
.profile mysql-5.1.41
.defaults binlog_format=ROW

source> CREATE TABLE t (id INT PRIMARY KEY) ENGINE=InnoDB;
source> CREATE TABLE n (id INT) ENGINE=MyISAM;
source> CREATE TRIGGER t_to_n AFTER INSERT ON t FOR EACH ROW INSERT INTO n VALUES (NEW.id);
.checkpoint before

source> BEGIN;
source> INSERT INTO t VALUES (1);
.note Under the rule single-transaction-cache there is no right answer: the cache can be neither kept nor cut.
source> INSERT INTO t VALUES (2), (2);
.expect error 1062
source> COMMIT;
.expect divergence t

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
