.title Under ROW, an ALTER TABLE is still a statement
.server source
.server replica replicate_do_db=shop
.replicate source -> replica

source> CREATE DATABASE shop;
source> USE shop;
source> CREATE TABLE orders (id INT PRIMARY KEY, cents INT);

.note A migration tool connects to another database. Definitions are logged as text in every format.
source/tool> ALTER TABLE shop.orders MODIFY cents BIGINT;
.expect schema-difference
.note The rows do pass the filter, and no longer fit.
source> INSERT INTO orders VALUES (1, 100);
.expect replica stopped

.note The fix: make the change that was missed, and filter by table, which ignores the current database.
replica> ALTER TABLE shop.orders MODIFY cents BIGINT;
replica> STOP REPLICA;
replica> CHANGE REPLICATION FILTER REPLICATE_DO_DB = (), REPLICATE_WILD_DO_TABLE = ('shop.%');
replica> START REPLICA;
source/tool> ALTER TABLE shop.orders ADD note TEXT;
.expect consistent
