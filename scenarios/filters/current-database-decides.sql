.title replicate_do_db judges a statement by the current database
.defaults binlog_format=STATEMENT
.server m
.server s replicate_do_db=shop
.replicate m -> s

m> CREATE DATABASE shop;
m> CREATE TABLE test.notes (id INT PRIMARY KEY);
m> USE shop;
m> CREATE TABLE orders (id INT PRIMARY KEY);
.note The replica lacks test.notes on purpose, which is no fault.
.expect filtered
.expect consistent

m> USE test;
m> INSERT INTO shop.orders VALUES (1);
.expect divergence shop.orders when binlog_format=STATEMENT,MIXED
.expect consistent when binlog_format=ROW
