.title Bug#39526: a procedure made under ANSI_QUOTES
.profile mysql-5.1.30
.question On MySQL 5.1.30, a procedure with a column name in double quotes is created under ANSI_QUOTES. What goes wrong on the replica?

source> CREATE TABLE n (id INT);
source> INSERT INTO n VALUES (4);

.note 5.1.30 logs CREATE PROCEDURE with an empty sql_mode, so the replica takes the column's name for a string.
source> SET sql_mode = 'ANSI_QUOTES';
.fault
source> CREATE PROCEDURE p() SELECT "id" FROM n;
replica> CALL p();
.expect rows ('id')
.expect schema-difference

.answer data-differs, other: CREATE PROCEDURE is logged without its sql_mode, so the replica reads "id" as a string. The same CALL returns 4 on the source and 'id' on the replica.
.fix
.note The fix: from 5.1.33, the sql_mode is logged too. This is the rule create-procedure-keeps-sql-mode. The procedure
.note must be created again.
.restart source profile=mysql-5.1.37
source> DROP PROCEDURE p;
source> SET sql_mode = 'ANSI_QUOTES';
source> CREATE PROCEDURE p() SELECT "id" FROM n;
replica> CALL p();
.expect rows (4)
.expect consistent
