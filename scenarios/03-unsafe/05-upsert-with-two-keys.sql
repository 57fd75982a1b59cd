.title An upsert on a table with two unique keys
.defaults binlog_format=STATEMENT

source> CREATE TABLE people (id INT PRIMARY KEY, email CHAR(9), phone CHAR(9), visits INT,
          UNIQUE KEY email (email), UNIQUE KEY phone (phone));
source> INSERT INTO people VALUES (1, 'a@x', '111', 0), (2, 'b@x', '222', 0);
.note One index is rebuilt on the replica. It has the same keys as before, but checks them in another order.
replica> DROP INDEX email ON people;
replica> CREATE UNIQUE INDEX email ON people (email);

.note The new row collides with one person by email and another by phone. The key that is checked first wins.
source> INSERT INTO people VALUES (3, 'a@x', '222', 0) ON DUPLICATE KEY UPDATE visits = visits + 1;
.expect warning 1592
.expect divergence people

.note The fix: say which key you mean.
source> UPDATE people SET visits = 0;
source> UPDATE people SET visits = visits + 1 WHERE email = 'a@x';
.expect no divergence
