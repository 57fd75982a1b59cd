.title On MySQL a prepared XA transaction keeps its shared locks
.note The rule is off here. Compare --rule xa-prepare-frees-read-locks=on.

CREATE TABLE t (id INT PRIMARY KEY);
INSERT INTO t VALUES (1);
source/a> XA START 'x';
SELECT * FROM t WHERE id = 1 LOCK IN SHARE MODE;
INSERT INTO t VALUES (2);
XA END 'x';
XA PREPARE 'x';
source/b> DELETE FROM t WHERE id = 1;
.expect wait when xa-prepare-frees-read-locks=off
.expect no wait when xa-prepare-frees-read-locks=on
source/a> XA COMMIT 'x';
