.title MySQL 8 commits a detached XA transaction from a session without autocommit
.note The rule is transaction-first here. Compare --rule xa-checks=xid-first.

CREATE TABLE t (id INT PRIMARY KEY);
source/a> XA START 'x';
INSERT INTO t VALUES (1);
XA END 'x';
XA PREPARE 'x';
.disconnect source/a
source/b> SET autocommit = 0;
XA COMMIT 'x';
.expect no error
.expect consistent
