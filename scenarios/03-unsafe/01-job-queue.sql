.title A job queue with LIMIT
.defaults binlog_format=STATEMENT
.question Under STATEMENT, a worker claims a job with UPDATE ... LIMIT 1, and the replica has an extra index. What goes wrong?

source> CREATE TABLE jobs (id INT PRIMARY KEY, priority INT, worker VARCHAR(10));
source> INSERT INTO jobs VALUES (1, 9, NULL), (2, 1, NULL);
.note The replica gets an index for its reports.
replica> CREATE INDEX by_priority ON jobs (priority);

.note A worker claims a job. LIMIT takes whichever row comes first, and that depends on the index that is read.
.fault
source> UPDATE jobs SET worker = 'w1' WHERE priority > 0 LIMIT 1;
.expect warning 1592
.expect divergence jobs

.answer data-differs: Without ORDER BY, LIMIT takes the first row that the server reads. The source claims job 1, and the replica reads its own index and claims job 2.
.fix
.note The fix: release the jobs, and order by a unique key. The server gives warning 1592 for every LIMIT, but this one
.note is safe.
source> UPDATE jobs SET worker = NULL;
source> UPDATE jobs SET worker = 'w1' WHERE priority > 0 ORDER BY id LIMIT 1;
.expect warning 1592
.expect consistent
