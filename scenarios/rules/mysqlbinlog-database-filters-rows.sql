.title Bug#42941: mysqlbinlog --database let the rows of every database through
.note The rule is off here. Compare --rule mysqlbinlog-database-filters-rows=on.
.profile mysql-5.1.30
.defaults binlog_format=ROW
.server m
.server x

CREATE TABLE n (id INT PRIMARY KEY, v INT) ENGINE=MyISAM;
INSERT INTO n VALUES (1, 0);
.replay m -> x --database=other
.expect error 1146 when mysqlbinlog-database-filters-rows=off
.expect no error when mysqlbinlog-database-filters-rows=on
