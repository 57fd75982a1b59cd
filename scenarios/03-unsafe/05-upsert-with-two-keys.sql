.title An upsert on a table with two unique keys
.defaults binlog_format=STATEMENT
.question Under STATEMENT, INSERT ... ON DUPLICATE KEY UPDATE matches one row by email and another by phone. One index was rebuilt on the replica. What goes wrong?

source> CREATE TABLE people (id INT PRIMARY KEY, email CHAR(9), phone CHAR(9), visits INT,
          UNIQUE KEY email (email), UNIQUE KEY phone (phone));
source> INSERT INTO people VALUES (1, 'a@x', '111', 0), (2, 'b@x', '222', 0);
.note One index is rebuilt on the replica. It has the same keys as before, but checks them in another order.
replica> DROP INDEX email ON people;
replica> CREATE UNIQUE INDEX email ON people (email);

.note The new row matches one person by email and another by phone. The server updates the match of the key that it
.note checks first.
.fault
source> INSERT INTO people VALUES (3, 'a@x', '222', 0) ON DUPLICATE KEY UPDATE visits = visits + 1;
.expect warning 1592
.expect divergence people

.answer data-differs: The statement updates the row that matches the first unique key checked. The two servers check their keys in different orders, so they update different people.
.fix
.note The fix: reset the counts, and use an UPDATE whose WHERE names one unique key.
source> UPDATE people SET visits = 0;
source> UPDATE people SET visits = visits + 1 WHERE email = 'a@x';
.expect no divergence
