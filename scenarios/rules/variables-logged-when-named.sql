.title MySQL 5.7 logs a user variable that no row needed
.note The rule is on here. Compare --rule variables-logged-when-named=off.
.profile mysql-5.7
.defaults binlog_format=STATEMENT

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
SET @x = 1;
UPDATE t SET v = @x;
.expect binlog 'BEGIN | User_var: x | UPDATE | COMMIT'
