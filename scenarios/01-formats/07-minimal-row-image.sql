.title Minimal row images, and a default that differs
.question A column has another default on the replica. With binlog_row_image=MINIMAL, the source inserts a row and leaves that column out. What goes wrong?

source> CREATE TABLE accounts (id INT PRIMARY KEY, plan VARCHAR(9) DEFAULT 'free');
.note A change of default has been tried out on the replica, and forgotten.
replica> ALTER TABLE accounts ALTER plan SET DEFAULT 'trial';

.note A minimal row image has only the columns that the INSERT named. The replica fills in the rest from its own
.note defaults.
source> SET binlog_row_image = MINIMAL;
.fault
source> INSERT INTO accounts (id) VALUES (1);
.expect divergence accounts

.answer data-differs: The row event does not carry the column, so the replica uses its own default. The account is 'free' on the source and 'trial' on the replica.
.fix
.note The fix: a full row image has every column. An UPDATE then repairs the old row, and new rows arrive complete.
source> SET binlog_row_image = FULL;
source> UPDATE accounts SET id = 10;
source> INSERT INTO accounts (id) VALUES (2);
.expect no divergence
replica> ALTER TABLE accounts ALTER plan SET DEFAULT 'free';
.expect consistent
