.title MariaDB does not log a search of an empty MyISAM table
.note The rule is on here. Compare --rule empty-table-ends-statement=off.
.profile mariadb-10.11
.defaults binlog_format=STATEMENT

CREATE TABLE n (id INT PRIMARY KEY, v INT) ENGINE=MyISAM;
DELETE FROM n WHERE id = 1;
.expect binlog 'CREATE TABLE n'
