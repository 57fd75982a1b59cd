.title MySQL 5.7 does not know the default collation of MySQL 8
.profile mysql-5.7

CREATE TABLE t (v CHAR(1) COLLATE utf8mb4_0900_ai_ci);
.expect error 1273
