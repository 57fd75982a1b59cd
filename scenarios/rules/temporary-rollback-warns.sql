.title A rollback says that it cannot undo the creation of a temporary table

BEGIN;
CREATE TEMPORARY TABLE x (id INT);
ROLLBACK;
.expect warning 1751
