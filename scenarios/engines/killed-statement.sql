.title A statement that is killed after changing MyISAM stops the replica
.include ../pair.topology

m> CREATE TABLE t (id INT PRIMARY KEY) ENGINE=InnoDB;
m> CREATE TABLE n (id INT) ENGINE=MyISAM;
m> CREATE TRIGGER n_to_t AFTER INSERT ON n FOR EACH ROW INSERT INTO t VALUES (NEW.id);
m/holder> BEGIN;
m/holder> INSERT INTO t VALUES (2);
.note This waits at its second row, with two rows in n that no rollback can undo.
m/victim> INSERT INTO n VALUES (1), (2), (3);
.expect error 1317
m> KILL QUERY ${m/victim.id};
m/holder> COMMIT;

.note As text, it is logged with its error, and the replica cannot know how far to run it.
.expect replica stopped when binlog_format=STATEMENT,MIXED
.expect consistent when binlog_format=ROW
