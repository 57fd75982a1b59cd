.title Bug#39526: a procedure made under ANSI_QUOTES
.profile mysql-5.1.30

source> CREATE TABLE n (id INT);
source> INSERT INTO n VALUES (4);

.note 5.1.30 logs CREATE PROCEDURE with an empty sql_mode, so the replica takes the column's name for a string.
source> SET sql_mode = 'ANSI_QUOTES';
source> CREATE PROCEDURE p() SELECT "id" FROM n;
replica> CALL p();
.expect rows ('id')
.expect schema-difference

.note The fix, from 5.1.33, is the rule create-procedure-keeps-sql-mode. The procedure must be made again.
.restart source profile=mysql-5.1.37
source> DROP PROCEDURE p;
source> SET sql_mode = 'ANSI_QUOTES';
source> CREATE PROCEDURE p() SELECT "id" FROM n;
replica> CALL p();
.expect rows (4)
.expect consistent
