.title UUID() diverges as a statement, and a user variable cures it
.defaults binlog_format=STATEMENT
.include ../pair.topology

m> CREATE TABLE users (id INT PRIMARY KEY, token CHAR(36));
m> INSERT INTO users VALUES (1, UUID());
.expect warning 1592 when binlog_format=STATEMENT
.expect divergence test.users when binlog_format=STATEMENT
.expect consistent when binlog_format!=STATEMENT

.note A user variable's value is logged with the statement that reads it.
m> SET @token = UUID();
m> UPDATE users SET token = @token;
.expect no warning 1592
.expect binlog 'BEGIN | User_var: token | UPDATE | COMMIT' when binlog_format!=ROW
.expect consistent
