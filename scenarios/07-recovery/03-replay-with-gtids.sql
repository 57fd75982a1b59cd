.title Replaying a lost row on the server that first logged it
.defaults gtid_mode=ON

source> CREATE TABLE orders (id INT PRIMARY KEY);
.mark before source
source> INSERT INTO orders VALUES (1);
.mark after source
source> DELETE FROM orders;

.note mysqlbinlog prints each transaction's GTID, and a server passes over a GTID that it has had. No error says so.
.replay source -> source --start-position=${before.pos} --stop-position=${after.pos}
source> SELECT id FROM orders;
.expect no rows

.note The fix: --skip-gtids makes it a new transaction, which the replica then takes too.
.replay source -> source --start-position=${before.pos} --stop-position=${after.pos} --skip-gtids
replica> SELECT id FROM orders;
.expect rows (1)
.expect consistent
