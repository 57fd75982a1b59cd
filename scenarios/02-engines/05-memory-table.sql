.title Sessions in a MEMORY table, and a replica that restarts

source> CREATE TABLE sessions (id INT PRIMARY KEY, hits INT) ENGINE=MEMORY;
source> INSERT INTO sessions VALUES (1, 0);

.note A MEMORY table is empty after a restart. A source tells its replicas of that, but a replica can tell nobody.
.restart replica
source> UPDATE sessions SET hits = 1;
.expect replica stopped 1032

.note The fix: put the row back, and keep replicated data in an engine that lasts.
replica> INSERT INTO sessions VALUES (1, 0);
replica> START REPLICA;
source> ALTER TABLE sessions ENGINE=InnoDB;
.expect consistent
