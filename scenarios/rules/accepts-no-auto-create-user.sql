.title MySQL 8 refuses the sql_mode that a MySQL 5.7 dump sets
.note The rule is off here. Compare --rule accepts-no-auto-create-user=on.

SET sql_mode = 'NO_AUTO_CREATE_USER';
.expect error 1231
