.title replicate_do_db, and a table named in full
.server source
.server replica replicate_do_db=shop
.replicate source -> replica

source> CREATE DATABASE shop;
source> USE shop;
source> CREATE TABLE orders (id INT PRIMARY KEY);

.note A statement is judged by the current database, whatever tables it names.
source> SET binlog_format = STATEMENT;
source> USE test;
source> INSERT INTO shop.orders VALUES (1);
.expect replica running
.expect divergence shop.orders

.note The fix: add the missing row, and use ROW. A row event is judged by its own table's database.
replica> INSERT INTO shop.orders VALUES (1);
source> SET binlog_format = ROW;
source> INSERT INTO shop.orders VALUES (2);
.expect consistent
