.title MySQL 8 describes an INT without a display width
.note The rule is mysql-8 here. Compare --rule dictionary=mariadb.

CREATE TABLE t (id INT PRIMARY KEY);
SELECT column_type FROM information_schema.columns WHERE table_schema = 'test';
.expect rows ('int')
