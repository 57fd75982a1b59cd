.title replicate_do_db and ALTER TABLE, under ROW
.server source
.server replica replicate_do_db=shop
.replicate source -> replica
.question The replica has replicate_do_db=shop, and the format is ROW. A tool whose default database is test widens a column of shop.orders. What goes wrong?

source> CREATE DATABASE shop;
source> USE shop;
source> CREATE TABLE orders (id INT PRIMARY KEY, cents INT);

.note A migration tool connects with another default database. DDL is logged as a statement in every format, so the
.note replica filters this out.
.fault
source/tool> ALTER TABLE shop.orders MODIFY cents BIGINT;
.expect schema-difference
.note The row event does pass the filter, and its column type no longer matches the replica's table.
source> INSERT INTO orders VALUES (1, 100);
.expect replica stopped

.answer replication-stops, data-differs: DDL is always logged as a statement, so the filter tests the tool's default database and skips the ALTER TABLE. The next row event has a BIGINT where the replica still has an INT, and the SQL thread stops.
.fix
.note The fix: run the missed ALTER TABLE, and use replicate_wild_do_table, which ignores the default database.
replica> ALTER TABLE shop.orders MODIFY cents BIGINT;
replica> STOP REPLICA;
replica> CHANGE REPLICATION FILTER REPLICATE_DO_DB = (), REPLICATE_WILD_DO_TABLE = ('shop.%');
replica> START REPLICA;
source/tool> ALTER TABLE shop.orders ADD note TEXT;
.expect consistent
