.title gtid_strict_mode, and a write on the replica
.profile mariadb-10.11
.defaults gtid_strict_mode=ON

source> CREATE TABLE orders (id INT PRIMARY KEY, cents INT);
.checkpoint before

.note A domain has one sequence of numbers. The replica takes number 2, and then so does the source.
replica> CREATE INDEX by_cents ON orders (cents);
source> INSERT INTO orders VALUES (1, 100);
.expect replica stopped 1950
.expect errant-gtid

.note The fix: go back, and keep a local change out of the log.
.rewind before
replica> SET sql_log_bin = 0;
replica> CREATE INDEX by_cents ON orders (cents);
source> INSERT INTO orders VALUES (1, 100);
.expect consistent
