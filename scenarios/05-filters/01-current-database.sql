.title replicate_do_db, and a table name with its database in front
.server source
.server replica replicate_do_db=shop
.replicate source -> replica
.question The replica has replicate_do_db=shop. Under STATEMENT, a session whose default database is test inserts into shop.orders. What goes wrong?

source> CREATE DATABASE shop;
source> USE shop;
source> CREATE TABLE orders (id INT PRIMARY KEY);

.note For a statement, the filter tests the session's default database, whatever tables the statement names.
source> SET binlog_format = STATEMENT;
source> USE test;
.fault
source> INSERT INTO shop.orders VALUES (1);
.expect replica running
.expect divergence shop.orders

.answer data-differs, write-lost: For a statement, replicate_do_db tests the default database and not the table's. The replica skips the INSERT without an error, and lacks the order.
.fix
.note The fix: add the missing row, and use ROW. For a row event, the filter tests the database that the table is in.
replica> INSERT INTO shop.orders VALUES (1);
source> SET binlog_format = ROW;
source> INSERT INTO shop.orders VALUES (2);
.expect consistent
