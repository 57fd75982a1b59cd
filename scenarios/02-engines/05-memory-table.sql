.title Sessions in a MEMORY table, and a replica that restarts
.question The replica restarts, and then the source updates a row of a MEMORY table. What goes wrong?

source> CREATE TABLE sessions (id INT PRIMARY KEY, hits INT) ENGINE=MEMORY;
source> INSERT INTO sessions VALUES (1, 0);

.note A MEMORY table is empty after a restart. A source that restarts empties it on its replicas too, but when a replica
.note restarts, the source keeps its rows.
.fault
.restart replica
source> UPDATE sessions SET hits = 1;
.expect replica stopped 1032

.answer replication-stops, data-differs: The restart empties the MEMORY table on the replica only. The UPDATE then finds no row there, and the SQL thread stops with error 1032.
.fix
.note The fix: put the row back, and keep replicated data in a durable engine such as InnoDB.
replica> INSERT INTO sessions VALUES (1, 0);
replica> START REPLICA;
source> ALTER TABLE sessions ENGINE=InnoDB;
.expect consistent
