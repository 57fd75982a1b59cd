.title A table without a primary key gets an AUTO_INCREMENT one
.question Two sessions have written to a table with no primary key at the same time. What goes wrong when ALTER TABLE adds an AUTO_INCREMENT primary key, under ROW?

source> CREATE TABLE visits (page VARCHAR(9));

.note Without a primary key, InnoDB stores rows in the order of their insertion. On the replica, that is commit order.
source/a> BEGIN;
source/a> INSERT INTO visits VALUES ('home');
source/b> INSERT INTO visits VALUES ('cart');
source/a> COMMIT;
.expect consistent
.checkpoint before

.note ALTER TABLE is logged as a statement, even under ROW. Each server numbers the rows in its own order.
.fault
source> ALTER TABLE visits ADD id INT AUTO_INCREMENT PRIMARY KEY;
.expect replica running
.expect divergence visits

.answer data-differs: The two servers store the same rows in different orders, and each numbers them for itself. Id 1 is 'home' on the source and 'cart' on the replica, so a later change by id hits the wrong row there.
.fix
.note The fix: go back, pause the writers, and copy the rows into a new table that has the key. Under ROW, the copied
.note rows are logged with their ids.
.rewind before
source> CREATE TABLE visits_new (page VARCHAR(9), id INT AUTO_INCREMENT PRIMARY KEY);
source> INSERT INTO visits_new (page) SELECT page FROM visits;
source> RENAME TABLE visits TO visits_old, visits_new TO visits;
.expect consistent
