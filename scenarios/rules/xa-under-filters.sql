.title A filter that empties an XA transaction stops a MySQL 8 replica
.note The rule is stops-if-emptied here. Compare --rule xa-under-filters=filters-end.
.server m
.server s replicate_ignore_table=test.t
.replicate m -> s

CREATE TABLE t (id INT PRIMARY KEY);
XA START 'x';
INSERT INTO t VALUES (1);
XA END 'x';
XA PREPARE 'x';
XA COMMIT 'x';
.expect replica stopped 3898
