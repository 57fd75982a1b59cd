.title Recording which server took the order
.defaults binlog_format=STATEMENT
.question Under STATEMENT, an INSERT stores @@server_id in each order. What goes wrong?

source> CREATE TABLE orders (id INT PRIMARY KEY, taken_by INT);

.note Only a few session variables, such as sql_mode and time_zone, are logged. The replica reads its own server_id.
.fault
source> INSERT INTO orders VALUES (1, @@server_id);
.expect warning 1592
.expect divergence orders

.answer data-differs: The value of @@server_id is not logged, so the replica reads its own. The order says 1 on the source and 2 on the replica.
.fix
.note The fix: read the system variable into a user variable first, because a user variable's value is logged.
source> SET @here = @@server_id;
source> UPDATE orders SET taken_by = @here;
.expect consistent
