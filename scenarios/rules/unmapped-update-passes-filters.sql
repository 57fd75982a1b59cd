.title A trigger takes an UPDATE past replicate_ignore_table
.note The rule is on here. Compare --rule unmapped-update-passes-filters=off.
.defaults binlog_format=STATEMENT
.server source
.server replica
.replicate source -> replica

CREATE TABLE t (id INT PRIMARY KEY, v INT);
CREATE TABLE u (id INT PRIMARY KEY);
INSERT INTO t VALUES (1, 0);
INSERT INTO u VALUES (1);
replica> STOP REPLICA;
replica> CHANGE REPLICATION FILTER REPLICATE_IGNORE_TABLE = (test.t);
replica> START REPLICA;
source> CREATE TRIGGER touch AFTER UPDATE ON t FOR EACH ROW SET @touched = 1;
UPDATE t, u SET t.v = 1 WHERE t.id = u.id;
.expect no divergence
