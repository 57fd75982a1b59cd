.title The file of a LOAD DATA is logged ahead of the transaction that holds the statement
.note The rule is on here. Compare --rule loaded-file-is-cached-by-table=off.

.defaults binlog_format=STATEMENT
.file rows.txt
1
.end
CREATE TABLE t (id INT);
CREATE TABLE n (id INT) ENGINE=MyISAM;
BEGIN;
INSERT INTO t VALUES (1);
LOAD DATA INFILE 'rows.txt' INTO TABLE n;
COMMIT;
.expect binlog 'BEGIN | COMMIT', 'BEGIN | INSERT INTO t | COMMIT' when loaded-file-is-cached-by-table=on
.expect binlog 'CREATE TABLE n', 'BEGIN | INSERT INTO t | COMMIT' when loaded-file-is-cached-by-table=off
