.title A closed connection's temporary tables are dropped one kind of engine at a time
.defaults binlog_format=STATEMENT
.include ../pair.topology

m/a> CREATE TEMPORARY TABLE x (id INT) ENGINE=InnoDB;
m/a> CREATE TEMPORARY TABLE y (id INT) ENGINE=MyISAM;
.disconnect m/a
.expect binlog 'DROP TEMPORARY', 'DROP TEMPORARY'
