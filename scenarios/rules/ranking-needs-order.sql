.title MySQL ranks rows that have no order
.note The rule is off here. Compare --rule ranking-needs-order=on.

SELECT RANK() OVER ();
.expect rows (1) when ranking-needs-order=off
.expect error when ranking-needs-order=on
