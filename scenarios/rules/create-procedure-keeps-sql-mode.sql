.title Bug#39526: a replica took a procedure's quoted column for a string
.note The rule is off here. Compare --rule create-procedure-keeps-sql-mode=on.
.profile mysql-5.1.30
.server m
.server s
.replicate m -> s

CREATE TABLE n (id INT PRIMARY KEY, v INT) ENGINE=MyISAM;
INSERT INTO n VALUES (4, 0);
SET sql_mode = 'ANSI_QUOTES';
CREATE PROCEDURE p() SELECT "id" FROM n;
s> CALL p();
.expect rows ('id') when create-procedure-keeps-sql-mode=off
.expect schema-difference when create-procedure-keeps-sql-mode=off
.expect rows (4) when create-procedure-keeps-sql-mode=on
