.title Bug#47287: a statement on both kinds of table fails first in its transaction
.profile mysql-5.1.40
.defaults binlog_format=ROW

source> CREATE TABLE t (id INT PRIMARY KEY) ENGINE=InnoDB;
source> CREATE TABLE n (id INT) ENGINE=MyISAM;
source> CREATE TRIGGER t_to_n AFTER INSERT ON t FOR EACH ROW INSERT INTO n VALUES (NEW.id);
.checkpoint before

.note The MyISAM row must be logged, so the cache is kept. The InnoDB row in it is then committed with the rest.
source> BEGIN;
source> INSERT INTO t VALUES (1), (1);
.expect error 1062
source> COMMIT;
.expect divergence t

.note The fix, from 5.1.41, is the rule flush-early-failed-mixed-rows: log those rows at once, with a ROLLBACK.
.rewind before
.restart source profile=mysql-5.1.41
source> BEGIN;
source> INSERT INTO t VALUES (1), (1);
.expect error 1062
source> COMMIT;
.expect consistent
