.title Minimal row images, and a default that differs

source> CREATE TABLE accounts (id INT PRIMARY KEY, plan VARCHAR(9) DEFAULT 'free');
.note A change of default has been tried out on the replica, and forgotten.
replica> ALTER TABLE accounts ALTER plan SET DEFAULT 'trial';

.note A minimal image has only the columns that the statement gave. The replica fills in the rest for itself.
source> SET binlog_row_image = MINIMAL;
source> INSERT INTO accounts (id) VALUES (1);
.expect divergence accounts

.note The fix: a full image has every column, so it both repairs the old row and keeps a new one right.
source> SET binlog_row_image = FULL;
source> UPDATE accounts SET id = 10;
source> INSERT INTO accounts (id) VALUES (2);
.expect no divergence
replica> ALTER TABLE accounts ALTER plan SET DEFAULT 'free';
.expect consistent
