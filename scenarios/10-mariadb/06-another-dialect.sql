.title A MySQL replica follows a MariaDB source
.server source profile=mariadb-10.11
.server replica profile=mysql-5.7
.replicate source -> replica
.question A MariaDB source runs a DELETE whose subquery reads the same table, and its replica is MySQL 5.7. What goes wrong?

source> CREATE TABLE orders (id INT PRIMARY KEY);
source> INSERT INTO orders VALUES (1), (2);

.note MariaDB's default format is MIXED, so this is logged as a statement. MySQL does not let a DELETE read its own
.note table in a subquery.
.fault
source> DELETE FROM orders WHERE id = (SELECT MIN(id) FROM orders);
.expect replica stopped 1093

.answer replication-stops: MariaDB accepts the DELETE and logs it as a statement. MySQL does not allow that subquery, so the replica stops with error 1093.
.fix
.note The fix: delete that row by hand and skip the statement. From then on use ROW, so that the replica does not parse
.note MariaDB's SQL.
replica> DELETE FROM orders WHERE id = 1;
replica> SET GLOBAL sql_slave_skip_counter = 1;
replica> START SLAVE;
source> SET binlog_format = ROW;
source> DELETE FROM orders WHERE id = (SELECT MIN(id) FROM orders);
.expect consistent
