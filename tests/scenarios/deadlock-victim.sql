.title A deadlock's victim is the lighter transaction
.note Two transfers lock the same accounts in opposite orders. b closes the cycle, but a has done less and is rolled back.
.server m
.server s
.replicate m -> s

m> CREATE TABLE accounts (id INT PRIMARY KEY, balance INT);
m> INSERT INTO accounts VALUES (1, 100), (2, 100), (3, 100);
m/a> BEGIN;
m/a> UPDATE accounts SET balance = balance - 5 WHERE id = 1;
m/b> BEGIN;
m/b> UPDATE accounts SET balance = balance - 7 WHERE id = 2;
m/b> UPDATE accounts SET balance = balance - 7 WHERE id = 3;
m/a> UPDATE accounts SET balance = balance + 5 WHERE id = 2;
.expect error 1213
m/b> UPDATE accounts SET balance = balance + 14 WHERE id = 1;
m/b> COMMIT;
s> SELECT balance FROM accounts;
.expect rows (114), (93), (93)
