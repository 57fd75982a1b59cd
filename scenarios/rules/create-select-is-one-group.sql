.title MariaDB logs CREATE TABLE ... SELECT as one group, even for MyISAM
.note The rule is on here. Compare --rule create-select-is-one-group=off.
.profile mariadb-10.11
.defaults binlog_format=ROW

CREATE TABLE c ENGINE=MyISAM SELECT 1 AS id;
.expect binlog 'BEGIN | CREATE TABLE | Write_rows: test.c | COMMIT'
