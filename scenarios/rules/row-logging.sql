.title MySQL 5.0 logs UUID() as text, and gives no warning
.note The rule is off here. Compare --rule row-logging=on.
.profile mysql-5.0

CREATE TABLE users (token CHAR(36));
INSERT INTO users VALUES (UUID());
.expect no warning when row-logging=off
.expect warning 1592 when row-logging=on
.expect divergence users
