.title A prepared XA transaction holds up DDL on a table that it has only read
.note The rule is on here. Compare --rule detached-xa-keeps-metadata-locks=off.

CREATE TABLE t (id INT PRIMARY KEY);
CREATE TABLE u (id INT PRIMARY KEY);
source/a> XA START 'x';
SELECT * FROM u;
INSERT INTO t VALUES (1);
XA END 'x';
XA PREPARE 'x';
.disconnect source/a
source/b> ALTER TABLE u ADD v INT;
.expect wait when detached-xa-keeps-metadata-locks=on
.expect no wait when detached-xa-keeps-metadata-locks=off
source> XA COMMIT 'x';
