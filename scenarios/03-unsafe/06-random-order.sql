.title Drawing lots with RAND()
.defaults binlog_format=STATEMENT
.question Under STATEMENT, an UPDATE gives each entry a number from RAND(), and the replica has an extra index. What goes wrong?

source> CREATE TABLE entries (id INT PRIMARY KEY, age INT, lot DOUBLE);
source> INSERT INTO entries VALUES (1, 50, NULL), (2, 20, NULL);
replica> CREATE INDEX by_age ON entries (age);

.note The seeds of RAND() are logged, so the replica draws the same numbers. It reads the rows in another order, so they
.note go to other rows.
.fault
source> UPDATE entries SET lot = RAND() WHERE age > 0;
.expect binlog 'BEGIN | Rand | UPDATE | COMMIT'
.expect divergence entries

.answer data-differs: The seeds of RAND() are logged, so the replica draws the same numbers. But it reads the rows in another order, and gives the numbers to different entries.
.fix
.note The fix: with ORDER BY on the primary key, both servers give the same number to the same row.
source> UPDATE entries SET lot = RAND() WHERE age > 0 ORDER BY id;
.expect consistent
