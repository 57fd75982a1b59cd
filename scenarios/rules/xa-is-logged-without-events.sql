.title MySQL does not log the commit of an XA transaction that was prepared outside the log
.note The rule is off here. Compare --rule xa-is-logged-without-events=on.

CREATE TABLE t (id INT PRIMARY KEY);
source/a> SET sql_log_bin = 0;
XA START 'x';
INSERT INTO t VALUES (1);
XA END 'x';
XA PREPARE 'x';
.disconnect source/a
source> XA COMMIT 'x';
.expect binlog 'CREATE TABLE t'
.expect divergence test.t
