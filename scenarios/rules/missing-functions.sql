.title MySQL 5.7 has no UUID_TO_BIN
.profile mysql-5.7

SELECT UUID_TO_BIN(UUID());
.expect error 1305
