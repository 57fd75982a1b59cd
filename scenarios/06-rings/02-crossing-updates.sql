.title Two sources change the same row
.server a
.server b
.replicate a -> b -> a
.question Two servers replicate from each other, and each sets the same price to a different value at the same moment. What goes wrong?

a> CREATE TABLE prices (id INT PRIMARY KEY, cents INT);
a> INSERT INTO prices VALUES (1, 100);

.note Each server makes its own change before it receives the other's.
a> STOP REPLICA;
b> STOP REPLICA;
a> UPDATE prices SET cents = 110;
b> UPDATE prices SET cents = 120;
.note Replication does not check for conflicts. Each server applies the other's change last, so the two prices swap.
.fault
a> START REPLICA;
b> START REPLICA;
.expect replica running
.expect divergence prices

.answer data-differs, write-lost: Replication does not detect conflicts, so each server overwrites its own change with the other's. Server a ends with 120 and server b with 110, and neither reports an error.
.fix
.note The fix: write to one server at a time, and set the row there once more.
b> SET GLOBAL super_read_only = ON;
a> UPDATE prices SET cents = 125;
.expect consistent
