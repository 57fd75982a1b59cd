.title CREATE TABLE ... SELECT is one transaction, and so is allowed with GTIDs
.note The rule is on here. Compare --rule create-select-is-atomic=off.
.defaults binlog_format=ROW gtid_mode=ON

CREATE TABLE c SELECT 1 AS id;
.expect binlog 'BEGIN | CREATE TABLE | Write_rows: test.c | COMMIT'
