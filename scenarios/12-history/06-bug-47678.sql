.title Bug#47678: MyISAM rows at the start of a transaction
.profile mysql-5.1.40
.defaults binlog_format=ROW
.question On MySQL 5.1.40 under ROW, one session inserts a MyISAM row inside a transaction, and another updates that row before the first commits. What goes wrong?

source> CREATE TABLE n (v INT) ENGINE=MyISAM;
.checkpoint before

.note Other sessions see the new row at once, but its event waits in the binlog cache. Session b's UPDATE is logged
.note first.
source/a> BEGIN;
source/a> INSERT INTO n VALUES (1);
.fault
source/b> UPDATE n SET v = 2;
source/a> COMMIT;
.expect replica stopped 1032

.answer replication-stops: The INSERT waits in the binlog cache, so the UPDATE is logged first. The replica cannot find the row to update, and stops with error 1032.
.fix
.note The fix: from 5.1.41, MyISAM rows at the start of a transaction are logged at once. This is the rule
.note flush-early-nontrans-rows.
.rewind before
.restart source profile=mysql-5.1.41
source/a> BEGIN;
source/a> INSERT INTO n VALUES (1);
source/b> UPDATE n SET v = 2;
source/a> COMMIT;
.expect consistent
