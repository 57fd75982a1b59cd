.title LIMIT without ORDER BY takes another row on a replica that has another index
.defaults binlog_format=STATEMENT
.include ../pair.topology

m> CREATE TABLE jobs (id INT PRIMARY KEY, priority INT, worker VARCHAR(10));
m> INSERT INTO jobs VALUES (1, 9, NULL), (2, 1, NULL);
s> CREATE INDEX by_priority ON jobs (priority);

m> UPDATE jobs SET worker = 'w1' WHERE priority > 0 LIMIT 1;
.expect divergence test.jobs when binlog_format=STATEMENT
.expect no divergence when binlog_format=ROW,MIXED
