.title On MariaDB a DELETE is unsafe for the default of a column
.note "replsim policy show volatile-default-marks-table" gives the value of this rule in each release.
.profile mariadb-10.11
.defaults binlog_format=STATEMENT

CREATE TABLE t (id INT PRIMARY KEY, token CHAR(36) DEFAULT (UUID()));
DELETE FROM t;
.expect warning 1592
