.title MariaDB logs rows for a statement that reads JSON_TABLE
.note The rule is on here. Compare --rule json-table-is-unsafe=off.
.profile mariadb-10.11

CREATE TABLE t (id INT PRIMARY KEY);
INSERT INTO t SELECT id FROM JSON_TABLE('[1]', '$[*]' COLUMNS (id INT PATH '$')) j;
.expect binlog 'BEGIN | Write_rows | COMMIT' when json-table-is-unsafe=on
.expect binlog 'BEGIN | INSERT | COMMIT' when json-table-is-unsafe=off
