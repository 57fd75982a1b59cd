.title Which values are logged with a statement?
.defaults binlog_format=STATEMENT
.question Under STATEMENT, one statement uses NOW() and AUTO_INCREMENT, and the next uses SYSDATE() and UUID(). What goes wrong?

source> CREATE TABLE tickets (id INT PRIMARY KEY AUTO_INCREMENT, made DATETIME(6), token CHAR(36));

.note The log carries the time for NOW() and the next AUTO_INCREMENT value, so these are safe.
source> INSERT INTO tickets (made) VALUES (NOW(6));
.expect binlog 'BEGIN | Intvar: INSERT_ID=1 | INSERT | COMMIT'
.expect consistent

.note It carries nothing for SYSDATE(), which reads the clock again, or for UUID().
.fault
source> UPDATE tickets SET made = SYSDATE(6), token = UUID();
.expect warning 1592
.expect divergence tickets

.answer data-differs: The binary log carries the values for NOW() and AUTO_INCREMENT, but not for SYSDATE() or UUID(). The replica works out its own, and stores another time and another token.
.fix
.note The fix: use NOW(), and put the UUID in a user variable, whose value is logged with the statement that reads it.
source> SET @token = UUID();
source> UPDATE tickets SET made = NOW(6), token = @token;
.expect no warning 1592
.expect binlog 'BEGIN | User_var: token | UPDATE | COMMIT'
.expect consistent
