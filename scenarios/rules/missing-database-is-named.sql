.title A table of a missing database gives that database's error
.note The rule is on here. Compare --rule missing-database-is-named=off.

SELECT * FROM nope.t;
.expect error 1049
