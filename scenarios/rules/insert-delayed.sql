.title MIXED logs INSERT DELAYED as rows, and InnoDB refuses it
.note The rule is on here. Compare --rule insert-delayed=off.
.profile mysql-5.1.41
.defaults binlog_format=MIXED

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
CREATE TABLE n (id INT PRIMARY KEY, v INT) ENGINE=MyISAM;
INSERT DELAYED INTO n VALUES (1, 0);
.expect binlog 'BEGIN | Write_rows | COMMIT' when insert-delayed=on
.expect binlog 'INSERT DELAYED' when insert-delayed=off
INSERT DELAYED INTO t VALUES (1, 0);
.expect error 1616 when insert-delayed=on
