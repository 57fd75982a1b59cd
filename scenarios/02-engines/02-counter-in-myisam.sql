.title Two connections share a counter in MyISAM
.defaults binlog_format=STATEMENT

source> CREATE TABLE orders (id INT PRIMARY KEY) ENGINE=InnoDB;
source> CREATE TABLE stats (n INT) ENGINE=MyISAM;
source> INSERT INTO stats VALUES (1);

.note Nothing is rolled back here. b merely comes between a's change to MyISAM and a's commit.
source/a> BEGIN;
source/a> INSERT INTO orders VALUES (1);
source/a> UPDATE stats SET n = n + 1;
source/b> UPDATE stats SET n = n * 10;
source/a> COMMIT;
.expect divergence stats

.note The fix: in InnoDB the row stays locked until the commit, so the log has the order in which things happened.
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
