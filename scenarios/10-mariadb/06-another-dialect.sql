.title A MySQL replica follows a MariaDB source
.server source profile=mariadb-10.11
.server replica profile=mysql-5.7
.replicate source -> replica

source> CREATE TABLE orders (id INT PRIMARY KEY);
source> INSERT INTO orders VALUES (1), (2);

.note MariaDB's default format is MIXED, so this goes as text. MySQL lets no DELETE read its own table.
source> DELETE FROM orders WHERE id = (SELECT MIN(id) FROM orders);
.expect replica stopped 1093

.note The fix: do that one by hand and skip it. From then on use ROW, which has no dialect.
replica> DELETE FROM orders WHERE id = 1;
replica> SET GLOBAL sql_slave_skip_counter = 1;
replica> START SLAVE;
source> SET binlog_format = ROW;
source> DELETE FROM orders WHERE id = (SELECT MIN(id) FROM orders);
.expect consistent
