.title An online schema change, and a replica that takes only one table
.server source
.server replica replicate_do_table=test.orders
.replicate source -> replica
.question The replica has replicate_do_table=test.orders. A schema change tool builds a new copy of orders on the source, and swaps it in with RENAME TABLE. What goes wrong?

source> CREATE TABLE orders (id INT PRIMARY KEY);
source> INSERT INTO orders VALUES (1), (2);
.checkpoint before

.note Tools such as pt-online-schema-change and gh-ost alter an empty copy of the table, and fill it. Their way of
.note copying concurrent writes is left out here. The copy has another name, so the replica filters it out.
source/tool> CREATE TABLE _orders_new LIKE orders;
source/tool> ALTER TABLE _orders_new ADD note VARCHAR(20);
source/tool> INSERT INTO _orders_new (id) SELECT id FROM orders;
.expect replica running
.note The swap names orders, so it does pass the filter.
.fault
source/tool> RENAME TABLE orders TO _orders_old, _orders_new TO orders;
.expect replica stopped 1146

.answer replication-stops: The replica filtered out the tool's copy of the table, but the RENAME TABLE passes the filter because it names orders. There is no copy to rename, so the SQL thread stops with error 1146.
.fix
.note The fix: go back, and let the tool's tables through the filter before it starts.
.rewind before
replica> STOP REPLICA;
replica> CHANGE REPLICATION FILTER REPLICATE_DO_TABLE = (test.orders, test._orders_new, test._orders_old);
replica> START REPLICA;
source/tool> CREATE TABLE _orders_new LIKE orders;
source/tool> ALTER TABLE _orders_new ADD note VARCHAR(20);
source/tool> INSERT INTO _orders_new (id) SELECT id FROM orders;
source/tool> RENAME TABLE orders TO _orders_old, _orders_new TO orders;
source/tool> DROP TABLE _orders_old;
.expect consistent
