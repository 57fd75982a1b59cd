.title Invoice numbers from INSERT ... SELECT
.defaults binlog_format=STATEMENT
.question Under STATEMENT, INSERT ... SELECT gives each order an AUTO_INCREMENT invoice number, and the replica has an extra index. What goes wrong?

source> CREATE TABLE orders (id INT PRIMARY KEY, cents INT);
source> CREATE TABLE invoices (number INT PRIMARY KEY AUTO_INCREMENT, cents INT);
source> INSERT INTO orders VALUES (1, 900), (2, 100);
.note The replica gets an index that covers the coming query.
replica> CREATE INDEX by_cents ON orders (cents);

.note The binary log has only the first invoice number. The rows are numbered in the sequence in which the SELECT reads
.note them.
.fault
source> INSERT INTO invoices (cents) SELECT cents FROM orders;
.expect warning 1592
.expect divergence invoices

.answer data-differs: Only the first AUTO_INCREMENT value is logged. The replica reads the orders through its own index, in another sequence, and so gives each invoice number to another order.
.fix
.note The fix: make the invoices again, with ORDER BY on a unique key.
source> TRUNCATE TABLE invoices;
source> INSERT INTO invoices (cents) SELECT cents FROM orders ORDER BY id;
.expect consistent
