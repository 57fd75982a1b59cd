.title Which values travel with a statement?
.defaults binlog_format=STATEMENT

source> CREATE TABLE tickets (id INT PRIMARY KEY AUTO_INCREMENT, made DATETIME(6), token CHAR(36));

.note The log carries the time for NOW() and the next AUTO_INCREMENT value, so these are safe.
source> INSERT INTO tickets (made) VALUES (NOW(6));
.expect binlog 'BEGIN | Intvar: INSERT_ID=1 | INSERT | COMMIT'
.expect consistent

.note It carries nothing for SYSDATE(), which reads the clock again, or for UUID().
source> UPDATE tickets SET made = SYSDATE(6), token = UUID();
.expect warning 1592
.expect divergence tickets

.note The fix: a user variable's value is logged with the statement that reads it.
source> SET @token = UUID();
source> UPDATE tickets SET made = NOW(6), token = @token;
.expect no warning 1592
.expect binlog 'BEGIN | User_var: token | UPDATE | COMMIT'
.expect consistent
