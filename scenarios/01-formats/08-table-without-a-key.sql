.title Row events for a table with no primary key
.question A table has no primary key, and one price has been changed on the replica. What goes wrong when the source updates that row?

source> CREATE TABLE prices (item INT NOT NULL, cents INT);
source> INSERT INTO prices VALUES (1, 100), (2, 200);
replica> UPDATE prices SET cents = 99 WHERE item = 1;

.note With no key, the replica searches the table for a row that is equal in every column.
.fault
source> UPDATE prices SET cents = 150 WHERE item = 1;
.expect replica stopped 1032

.answer replication-stops, data-differs: With no key, the replica looks for a row that matches in every column. The price already differs, so it finds none and stops with error 1032.
.fix
.note The fix: repair the row, and give the table a primary key.
replica> UPDATE prices SET cents = 100 WHERE item = 1;
replica> START REPLICA;
source> ALTER TABLE prices ADD PRIMARY KEY (item);
.expect consistent

.note Now the replica finds the row by its primary key, without a table scan, and the event overwrites the price that
.note had drifted.
replica> UPDATE prices SET cents = 99 WHERE item = 1;
source> UPDATE prices SET cents = 175 WHERE item = 1;
.expect consistent
