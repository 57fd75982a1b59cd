.title A chain whose middle server does not log what it applies
.server source
.server relay log_replica_updates=OFF
.server leaf
.replicate source -> relay -> leaf
.question The middle server of a chain has log_replica_updates=OFF. What goes wrong when the source creates a table?

.note A replica passes on only what is in its own binary log. The relay's log stays empty, so the leaf looks caught up.
.fault
source> CREATE TABLE orders (id INT PRIMARY KEY);
.expect replica running
.expect schema-difference on leaf

.answer data-differs, write-lost: The relay applies the change but does not write it to its own binary log. The leaf never gets the table, though it shows no error and no lag.
.fix
.note The fix: turn on log_replica_updates, which needs a restart. Changes that were missed must be made on the leaf by
.note hand.
.restart relay log_replica_updates=ON
leaf> CREATE TABLE orders (id INT PRIMARY KEY);
source> INSERT INTO orders VALUES (1);
.expect consistent
