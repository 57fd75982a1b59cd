.title A chain whose middle server does not log what it applies
.server source
.server relay log_replica_updates=OFF
.server leaf
.replicate source -> relay -> leaf

.note A replica passes on only what is in its own binary log. The leaf is caught up with a log that has nothing.
source> CREATE TABLE orders (id INT PRIMARY KEY);
.expect replica running
.expect schema-difference on leaf

.note The fix: log_replica_updates, which needs a restart. It does nothing for what was missed.
.restart relay log_replica_updates=ON
leaf> CREATE TABLE orders (id INT PRIMARY KEY);
source> INSERT INTO orders VALUES (1);
.expect consistent
