.title KILL QUERY, after MyISAM has changed
.question Under STATEMENT, an INSERT is killed after it has written some of its rows to a MyISAM table. What goes wrong?

source> CREATE TABLE seats (id INT PRIMARY KEY) ENGINE=InnoDB;
source> CREATE TABLE requests (id INT) ENGINE=MyISAM;
source> CREATE TRIGGER book AFTER INSERT ON requests FOR EACH ROW INSERT INTO seats VALUES (NEW.id);
source/holder> BEGIN;
source/holder> INSERT INTO seats VALUES (2);
.checkpoint before

.note This INSERT waits for the lock on seat 2. It has already written two requests to MyISAM, which no rollback can
.note undo.
source/victim> SET binlog_format = STATEMENT;
source/victim> INSERT INTO requests VALUES (1), (2), (3);
.expect error 1317
.note The killed statement is logged with its error code, and the replica cannot know how much of it to run.
.fault
source> KILL QUERY ${source/victim.id};
.expect replica stopped

.answer replication-stops, statement-fails, data-differs: The INSERT fails with error 1317, but MyISAM keeps its rows, so it is logged with that error. The replica cannot know how many rows to insert, so it inserts none and stops.
.fix
.note The fix: ROW logs just the rows that were written. Go back, and do the same again.
.rewind before
source/victim> INSERT INTO requests VALUES (1), (2), (3);
.expect error 1317
source> KILL QUERY ${source/victim.id};
source/holder> COMMIT;
.expect consistent
