.title After a SELECT ... INTO without a table, FOUND_ROWS() gives 1, not 0
.note The rule is on here. Compare --rule tableless-select-into-finds-a-row=off.

SELECT 1 INTO @a;
SELECT FOUND_ROWS();
.expect rows (1)
