.title Two sources change the same row
.server a
.server b
.replicate a -> b -> a

a> CREATE TABLE prices (id INT PRIMARY KEY, cents INT);
a> INSERT INTO prices VALUES (1, 100);

.note Each server makes its own change before it hears of the other's.
a> STOP REPLICA;
b> STOP REPLICA;
a> UPDATE prices SET cents = 110;
b> UPDATE prices SET cents = 120;
.note Nothing checks for conflicts. Each applies the other's change last, so they swap.
a> START REPLICA;
b> START REPLICA;
.expect replica running
.expect divergence prices

.note The fix: write to one server at a time, and set the row there once more.
b> SET GLOBAL super_read_only = ON;
a> UPDATE prices SET cents = 125;
.expect consistent
