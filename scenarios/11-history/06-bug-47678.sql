.title Bug#47678: MyISAM rows at the start of a transaction
.profile mysql-5.1.40
.defaults binlog_format=ROW

source> CREATE TABLE n (v INT) ENGINE=MyISAM;
.checkpoint before

.note The new row is there for all to see, but its event waits in the cache. b's change to it is logged first.
source/a> BEGIN;
source/a> INSERT INTO n VALUES (1);
source/b> UPDATE n SET v = 2;
source/a> COMMIT;
.expect replica stopped 1032

.note The fix, from 5.1.41, is the rule flush-early-nontrans-rows.
.rewind before
.restart source profile=mysql-5.1.41
source/a> BEGIN;
source/a> INSERT INTO n VALUES (1);
source/b> UPDATE n SET v = 2;
source/a> COMMIT;
.expect consistent
