.title Row events for a table with no key

source> CREATE TABLE prices (item INT NOT NULL, cents INT);
source> INSERT INTO prices VALUES (1, 100), (2, 200);
replica> UPDATE prices SET cents = 99 WHERE item = 1;

.note With no key, the replica searches the table for a row that is equal in every column.
source> UPDATE prices SET cents = 150 WHERE item = 1;
.expect replica stopped 1032

.note The fix: repair the row, and give the table a primary key.
replica> UPDATE prices SET cents = 100 WHERE item = 1;
replica> START REPLICA;
source> ALTER TABLE prices ADD PRIMARY KEY (item);
.expect consistent

.note Now the key alone finds the row, without a scan, and the event overwrites whatever else had drifted.
replica> UPDATE prices SET cents = 99 WHERE item = 1;
source> UPDATE prices SET cents = 175 WHERE item = 1;
.expect consistent
