.title MySQL 5.1 overlooks a LIMIT in a subquery
.note The rule is on here. Compare --rule only-own-limit-is-unsafe=off.
.profile mysql-5.1.41
.defaults binlog_format=STATEMENT

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
CREATE TABLE n (id INT PRIMARY KEY, v INT) ENGINE=MyISAM;
UPDATE t SET v = (SELECT v FROM n LIMIT 1);
.expect no warning 1592 when only-own-limit-is-unsafe=on
.expect warning 1592 when only-own-limit-is-unsafe=off
