.title Invoice numbers from INSERT ... SELECT
.defaults binlog_format=STATEMENT

source> CREATE TABLE orders (id INT PRIMARY KEY, cents INT);
source> CREATE TABLE invoices (number INT PRIMARY KEY AUTO_INCREMENT, cents INT);
source> INSERT INTO orders VALUES (1, 900), (2, 100);
.note The replica gets an index that covers the coming query.
replica> CREATE INDEX by_cents ON orders (cents);

.note The log has only the first number. Which order gets which depends on the order in which they are read.
source> INSERT INTO invoices (cents) SELECT cents FROM orders;
.expect warning 1592
.expect divergence invoices

.note The fix: ORDER BY a unique key.
source> TRUNCATE TABLE invoices;
source> INSERT INTO invoices (cents) SELECT cents FROM orders ORDER BY id;
.expect consistent
