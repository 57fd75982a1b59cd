.title MySQL logs a one-phase commit as an XA transaction
.note The rule is on here. Compare --rule xa-one-phase-is-logged-as-xa=off.

CREATE TABLE t (id INT PRIMARY KEY);
XA START 'x';
INSERT INTO t VALUES (1);
XA END 'x';
XA COMMIT 'x' ONE PHASE;
.expect binlog 'XA START | Write_rows | XA END | XA' when xa-one-phase-is-logged-as-xa=on
.expect binlog 'BEGIN | Write_rows | COMMIT' when xa-one-phase-is-logged-as-xa=off
