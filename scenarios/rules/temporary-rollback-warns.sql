.title A rollback says that it cannot undo the creation of a temporary table
.note The rule is on here. Compare --rule temporary-rollback-warns=off.

BEGIN;
CREATE TEMPORARY TABLE x (id INT);
ROLLBACK;
.expect warning 1751
