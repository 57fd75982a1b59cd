.title The source dies between XA PREPARE and XA COMMIT
.server old
.server new
.replicate old -> new
.question The source dies after XA PREPARE and before XA COMMIT, and the replica is promoted. What goes wrong when a client locks the same row there?

old> CREATE TABLE accounts (id INT PRIMARY KEY, cents INT);
old> INSERT INTO accounts VALUES (1, 500);

.note XA PREPARE writes the transaction to the binary log. The replica prepares it too, and holds its row locks.
old/app> XA START 'pay-7';
old/app> UPDATE accounts SET cents = cents - 100 WHERE id = 1;
old/app> XA END 'pay-7';
old/app> XA PREPARE 'pay-7';
.crash old
new> STOP REPLICA;
new> RESET REPLICA ALL;

.note The XA COMMIT will never arrive. The lock belongs to no connection, so there is nothing to KILL.
.fault
new> SELECT cents FROM accounts WHERE id = 1 FOR UPDATE NOWAIT;
.expect error 3572

.answer statement-fails, other: The prepared transaction was replicated, and keeps its row lock until someone commits it or rolls it back. A statement that needs the row waits until it times out, or with NOWAIT fails at once with error 3572.
.fix
.note The fix: run XA RECOVER after every failover. Ask the transaction manager what it decided, and end each
.note transaction that way.
new> XA RECOVER;
.expect rows (1, 5, 0, 'pay-7')
new> XA COMMIT 'pay-7';
new> SELECT cents FROM accounts WHERE id = 1 FOR UPDATE NOWAIT;
.expect rows (400)
