.title Replaying a lost row on the server that first logged it
.defaults gtid_mode=ON
.question With GTIDs on, the DBA brings back a deleted row by piping its INSERT from mysqlbinlog into the same server. What goes wrong?

source> CREATE TABLE orders (id INT PRIMARY KEY);
.mark before source
source> INSERT INTO orders VALUES (1);
.mark after source
source> DELETE FROM orders;

.note mysqlbinlog prints each transaction's GTID, and a server skips a GTID that is already in gtid_executed. It gives
.note no error.
.fault
.replay source -> source --start-position=${before.pos} --stop-position=${after.pos}
source> SELECT id FROM orders;
.expect no rows

.answer gtids-wrong, write-lost, other: The replayed transaction keeps its GTID, which is already in gtid_executed. The server skips it without an error, so the row does not come back.
.fix
.note The fix: with --skip-gtids the transaction gets a new GTID, so the source runs it and the replica applies it too.
.replay source -> source --start-position=${before.pos} --stop-position=${after.pos} --skip-gtids
replica> SELECT id FROM orders;
.expect rows (1)
.expect consistent
