.title Bug#46129: a MyISAM statement fails after InnoDB work
.profile mysql-5.1.37

source> CREATE TABLE t (id INT PRIMARY KEY) ENGINE=InnoDB;
source> CREATE TABLE n (id INT PRIMARY KEY) ENGINE=MyISAM;
.checkpoint before

source> BEGIN;
source> INSERT INTO t VALUES (1);
.note Under the rule every-write-enlists-log, 5.1.37 looks at the cache now. It logs all of it as rolled back.
source> INSERT INTO n VALUES (1), (1);
.expect error 1062
source> COMMIT;
.expect divergence t

.note The fix, from 5.1.38, is the rule failed-statement-keeps-transaction. It caused the bug of the next lesson.
.rewind before
.restart source profile=mysql-5.1.40
source> BEGIN;
source> INSERT INTO t VALUES (1);
source> INSERT INTO n VALUES (1), (1);
.expect error 1062
source> COMMIT;
.expect consistent
