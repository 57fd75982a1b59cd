.defaults gtid_mode=ON local_infile=ON binlog_format=ROW
.server m
.server a read_only=ON
.server b read_only=ON
.replicate m -> a
.replicate m -> b

m> CREATE DATABASE shop;
m> USE shop;
m> CREATE TABLE items (id INT PRIMARY KEY AUTO_INCREMENT, name VARCHAR(40) NOT NULL, price DECIMAL(8, 2), added DATETIME(3), picture BLOB, KEY (name)) CHARSET utf8mb4;
m> INSERT INTO items (name, price, added, picture) VALUES ('thé', 1.50, '2026-01-02 03:04:05.678', x'00ff0d0a'), ('it''s', NULL, NULL, NULL);
m> INSERT INTO items (name) SELECT CONCAT('item ', a.id, b.id, c.id, d.id) FROM items a, items b, items c, items d ORDER BY 1;
m> CREATE TABLE stock (shelf INT, item INT, count INT, PRIMARY KEY (shelf, item));
m> INSERT INTO stock SELECT a.id, b.id, a.id * b.id FROM items a, items b;
m> CREATE VIEW cheap AS SELECT name FROM items WHERE price < 2;
m> CREATE PROCEDURE count_items() SELECT COUNT(*) FROM items;
