# Shapes that replsim audit accepts, one to a line.

# diverges: @pos carries a value from row to row, in whatever order they are read
update products set sort_order = (@pos := @pos + ?) where category = ?

# diverges: several rows can join to one of daily_sales, and the first that is read supplies i.order_id
update daily_sales d, order_items i set d.sample_order_id = i.order_id where i.product_id = d.product_id and d.day = ?

# diverges: ORDER BY leaves ties, and LIMIT takes whichever of those rows are read first
update jobs set state = ?, worker = ? where queue = ? and state = ? order by priority desc limit ?

# diverges: a replica works out its own UUID()
update customers set api_token = uuid() where id = ?

# diverges: LIMIT without ORDER BY takes whichever matching rows are read first
update coupons set customer_id = ? where campaign = ? and customer_id is null limit ?

# diverges: SYSDATE() reads the replica's own clock
update orders set status = ?, paid_at = sysdate(?) where id = ?

# diverges: GROUP_CONCAT() takes its values in whatever order they are read
update orders set summary = (select group_concat(product_id) from order_items where order_id = ?) where id = ?

# diverges: LIMIT without ORDER BY takes whichever matching rows are read first
delete from order_items where order_id = ? limit ?

# diverges: a row can collide with one row on the key uq_sku and with another on uq_barcode, and the order of...
insert into products(sku, barcode, title, category, price) values (?, ?, ?, ?, ?) on duplicate key update price = values (price)

# diverges: AUTO_INCREMENT ids are handed out in whatever order the SELECT gives its rows
insert into invoices(order_id, amount, issued_at) select id, total, now() from orders where status = ? and customer_id = ?

# diverges: the seed of RAND() is logged, but rows draw from it in whatever order they are read
update products set shuffle = rand() where category = ?

# diverges: several rows can join to one of customers, and the first that is read supplies o.id
update customers c join orders o on o.customer_id = c.id set c.featured_order_id = o.id where c.id = ?

# diverges: LIMIT without ORDER BY takes whichever matching rows are read first
delete from jobs where state = ? limit ?
