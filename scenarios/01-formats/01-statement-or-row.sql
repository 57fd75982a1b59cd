.title A token for each user, logged as a statement and as rows
.question The source gives each user a token with UUID() while binlog_format is STATEMENT. What goes wrong?

.note A source writes each change to its binary log, and its replica repeats what the log says. Under STATEMENT,
.note the log holds the SQL itself.
source> SET binlog_format = STATEMENT;
source> CREATE TABLE users (id INT PRIMARY KEY, token CHAR(36));
source> INSERT INTO users (id) VALUES (1), (2);
.expect consistent

.note The replica will run this same text, and so call UUID() for itself.
.fault
source> UPDATE users SET token = UUID();
.expect warning 1592
.expect divergence users

.answer data-differs: The replica runs the UPDATE again and gets its own values from UUID(). Every token differs, and replication keeps running.
.fix
.note The fix: under ROW, the binary log holds the rows as the source changed them, so the replica does not call UUID().
source> SET binlog_format = ROW;
source> UPDATE users SET token = UUID();
.expect binlog 'BEGIN | Update_rows: test.users | COMMIT'
.expect consistent
.note A replica stays a true copy only if the binary log says enough to repeat each change exactly.
