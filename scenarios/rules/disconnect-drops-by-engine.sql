.title A closed connection's temporary tables are dropped one kind of engine at a time
.note The rule is on here. Compare --rule disconnect-drops-by-engine=off.
.defaults binlog_format=STATEMENT
.server m
.server s
.replicate m -> s

m/a> CREATE TEMPORARY TABLE x (id INT) ENGINE=InnoDB;
m/a> CREATE TEMPORARY TABLE y (id INT) ENGINE=MyISAM;
.disconnect m/a
.expect binlog 'DROP TEMPORARY', 'DROP TEMPORARY'
