.title Recording which server took the order
.defaults binlog_format=STATEMENT

source> CREATE TABLE orders (id INT PRIMARY KEY, taken_by INT);

.note Only a few session variables, such as sql_mode and time_zone, are logged. The replica reads its own server_id.
source> INSERT INTO orders VALUES (1, @@server_id);
.expect warning 1592
.expect divergence orders

.note The fix: read it into a user variable first.
source> SET @here = @@server_id;
source> UPDATE orders SET taken_by = @here;
.expect consistent
