.title A job queue with LIMIT
.defaults binlog_format=STATEMENT

source> CREATE TABLE jobs (id INT PRIMARY KEY, priority INT, worker VARCHAR(10));
source> INSERT INTO jobs VALUES (1, 9, NULL), (2, 1, NULL);
.note The replica gets an index for its reports.
replica> CREATE INDEX by_priority ON jobs (priority);

.note A worker claims a job. LIMIT takes whichever row comes first, and that depends on the index that is read.
source> UPDATE jobs SET worker = 'w1' WHERE priority > 0 LIMIT 1;
.expect warning 1592
.expect divergence jobs

.note The fix: start afresh, and order by a unique key. The server warns of every LIMIT, but this one is safe.
source> UPDATE jobs SET worker = NULL;
source> UPDATE jobs SET worker = 'w1' WHERE priority > 0 ORDER BY id LIMIT 1;
.expect warning 1592
.expect consistent
