.title MySQL 5.7 does not know the default collation of MySQL 8
.note The rule is off here. Compare --rule unicode-9-collations=on.
.profile mysql-5.7

CREATE TABLE t (v CHAR(1) COLLATE utf8mb4_0900_ai_ci);
.expect error 1273
