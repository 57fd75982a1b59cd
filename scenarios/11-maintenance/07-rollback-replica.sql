.title After an upgrade to 8.0, a 5.7 replica is kept as the way back
.server source profile=mysql-8.0 default_authentication_plugin=mysql_native_password collation_server=utf8mb4_general_ci
.server rollback profile=mysql-5.7
.replicate source -> rollback
.question The source has been upgraded to MySQL 8.0, and a 5.7 replica follows it in case the upgrade must be undone. What goes wrong when a client with 8.0's default settings writes?

.note Replication to an older release is not supported, and works only while the source logs nothing that is new in 8.0.
.note The server and this client use a collation that both releases have.
source/old_app> SET NAMES utf8mb4 COLLATE utf8mb4_general_ci;
source/old_app> CREATE TABLE orders (id INT PRIMARY KEY) CHARACTER SET latin1;
.expect replica running
.checkpoint before

.note This client gets 8.0's default, utf8mb4_0900_ai_ci. Even under ROW, its collation is logged with each BEGIN.
source/new_app> SET NAMES utf8mb4;
.fault
source/new_app> INSERT INTO orders VALUES (1);
.expect replica stopped 22

.answer replication-stops: Each transaction is logged with its session's collation, and MySQL 5.7 does not have utf8mb4_0900_ai_ci. The 5.7 replica stops at the first such transaction, even though the table holds no text.
.fix
.note The fix: go back, and keep every client, database and table on collations that 5.7 has, for as long as you need
.note the way back.
.rewind before
source/new_app> SET NAMES utf8mb4 COLLATE utf8mb4_general_ci;
source/new_app> INSERT INTO orders VALUES (1);
.expect replica running
rollback> SELECT id FROM orders;
.expect rows (1)
