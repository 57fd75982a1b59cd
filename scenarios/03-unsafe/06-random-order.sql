.title Drawing lots with RAND()
.defaults binlog_format=STATEMENT

source> CREATE TABLE entries (id INT PRIMARY KEY, age INT, lot DOUBLE);
source> INSERT INTO entries VALUES (1, 50, NULL), (2, 20, NULL);
replica> CREATE INDEX by_age ON entries (age);

.note The generator's seeds are logged, so the replica draws the same numbers. It gives them to other rows.
source> UPDATE entries SET lot = RAND() WHERE age > 0;
.expect binlog 'BEGIN | Rand | UPDATE | COMMIT'
.expect divergence entries

.note The fix: the same numbers in the same order are the same rows.
source> UPDATE entries SET lot = RAND() WHERE age > 0 ORDER BY id;
.expect consistent
