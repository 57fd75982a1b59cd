.title KILL QUERY, after MyISAM has changed

source> CREATE TABLE seats (id INT PRIMARY KEY) ENGINE=InnoDB;
source> CREATE TABLE requests (id INT) ENGINE=MyISAM;
source> CREATE TRIGGER book AFTER INSERT ON requests FOR EACH ROW INSERT INTO seats VALUES (NEW.id);
source/holder> BEGIN;
source/holder> INSERT INTO seats VALUES (2);
.checkpoint before

.note This waits for seat 2, with two requests in MyISAM that no rollback can undo.
source/victim> SET binlog_format = STATEMENT;
source/victim> INSERT INTO requests VALUES (1), (2), (3);
.expect error 1317
.note It is logged with its error, and the replica cannot know how far to run it.
source> KILL QUERY ${source/victim.id};
.expect replica stopped

.note The fix: ROW logs just the rows that were written. Go back, and do the same again.
.rewind before
source/victim> INSERT INTO requests VALUES (1), (2), (3);
.expect error 1317
source> KILL QUERY ${source/victim.id};
source/holder> COMMIT;
.expect consistent
