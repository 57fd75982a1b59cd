.title A new isolation level does not reach a transaction that BEGIN chains on
.note The rule is on here. Compare --rule begin-keeps-isolation=off.
.defaults binlog_format=STATEMENT

CREATE TABLE t (id INT PRIMARY KEY);
BEGIN;
SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED;
BEGIN;
INSERT INTO t VALUES (1);
.expect affected 1
COMMIT;
