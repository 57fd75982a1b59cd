.title RENAME TABLE renames a temporary table too, and is logged even where the table was not
.note The rule is off here. Compare --rule rename-takes-temporary-tables=on.

CREATE TEMPORARY TABLE t (id INT);
RENAME TABLE t TO u;
.expect error 1146
