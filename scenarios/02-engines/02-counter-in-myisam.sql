.title Two connections share a counter in MyISAM
.defaults binlog_format=STATEMENT
.question Under STATEMENT, one session updates a MyISAM counter inside a transaction, and another updates it before the first commits. What goes wrong?

source> CREATE TABLE orders (id INT PRIMARY KEY) ENGINE=InnoDB;
source> CREATE TABLE stats (n INT) ENGINE=MyISAM;
source> INSERT INTO stats VALUES (1);

.note Nothing is rolled back here. Session b only runs between session a's change to the MyISAM table and its COMMIT.
source/a> BEGIN;
source/a> INSERT INTO orders VALUES (1);
source/a> UPDATE stats SET n = n + 1;
source/b> UPDATE stats SET n = n * 10;
.fault
source/a> COMMIT;
.expect divergence stats

.answer data-differs: MyISAM holds no lock until the commit, so the second UPDATE is logged before the first. The replica runs them in that order and gets 11, where the source has 20.
.fix
.note The fix: move the table to InnoDB. The row then stays locked until the commit, so the changes are logged in the
.note order in which they were made.
source> ALTER TABLE stats ENGINE=InnoDB;
source> UPDATE stats SET n = 1;
.concurrent
source/a> BEGIN;
source/a> INSERT INTO orders VALUES (2);
source/a> UPDATE stats SET n = n + 1;
source/b> UPDATE stats SET n = n * 10;
source/a> COMMIT;
.end
.expect consistent
.note "replsim explore counter-in-myisam" shows that the fix holds in every other order too.
