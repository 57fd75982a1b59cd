.title On MariaDB the interleaved lock mode makes a DELETE unsafe
.note "replsim policy show interleaved-auto-increment-is-unsafe" gives the value of this rule in each release.
.profile mariadb-10.11
.defaults binlog_format=STATEMENT innodb_autoinc_lock_mode=2

CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY);
DELETE FROM t;
.expect warning 1592
