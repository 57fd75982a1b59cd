.title On MariaDB, CALL counts the rows of all its statements
.note The rule is on here. Compare --rule call-sums-affected-rows=off.
.profile mariadb-10.11

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
DELIMITER //
CREATE PROCEDURE add_two() BEGIN INSERT INTO t VALUES (1, 0); INSERT INTO t VALUES (2, 0); END//
DELIMITER ;
CALL add_two();
.expect affected 2
