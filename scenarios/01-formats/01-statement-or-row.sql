.title A token for each user, logged as a statement and as rows

.note A source writes each change to its binary log, and its replica repeats what the log says. Under STATEMENT,
.note the log holds the SQL itself.
source> SET binlog_format = STATEMENT;
source> CREATE TABLE users (id INT PRIMARY KEY, token CHAR(36));
source> INSERT INTO users (id) VALUES (1), (2);
.expect consistent

.note The replica will run this same text, and so call UUID() for itself.
source> UPDATE users SET token = UUID();
.expect warning 1592
.expect divergence users

.note The fix: under ROW, the log holds the rows as the source changed them. The replica has nothing to work out.
source> SET binlog_format = ROW;
source> UPDATE users SET token = UUID();
.expect binlog 'BEGIN | Update_rows: test.users | COMMIT'
.expect consistent
.note A replica is a copy only as long as the log says enough to repeat each change exactly.
