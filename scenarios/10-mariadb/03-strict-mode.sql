.title gtid_strict_mode, and a write on the replica
.profile mariadb-10.11
.defaults gtid_strict_mode=ON
.question With gtid_strict_mode=ON, a DBA adds an index on a MariaDB replica, and then the source takes an order. What goes wrong?

source> CREATE TABLE orders (id INT PRIMARY KEY, cents INT);
.checkpoint before

.note A GTID domain has one series of sequence numbers. The replica uses number 2 for its index, and then the source
.note uses number 2 as well.
.fault
replica> CREATE INDEX by_cents ON orders (cents);
source> INSERT INTO orders VALUES (1, 100);
.expect replica stopped 1950
.expect errant-gtid

.answer replication-stops, gtids-wrong: The CREATE INDEX and the source's INSERT both get sequence number 2 in domain 0. Strict mode refuses a GTID that is out of order, so the replica stops with error 1950.
.fix
.note The fix: go back, and keep a local change out of the log.
.rewind before
replica> SET sql_log_bin = 0;
replica> CREATE INDEX by_cents ON orders (cents);
source> INSERT INTO orders VALUES (1, 100);
.expect consistent
