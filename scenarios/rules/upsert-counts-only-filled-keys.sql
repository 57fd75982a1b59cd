.title On MariaDB a key that stays NULL does not count
.note "replsim policy show upsert-counts-only-filled-keys" gives the value of this rule in each release.
.profile mariadb-10.11
.defaults binlog_format=STATEMENT

CREATE TABLE t (id INT PRIMARY KEY, email INT UNIQUE, n INT);
INSERT INTO t (id, n) VALUES (1, 1) ON DUPLICATE KEY UPDATE n = 2;
.expect no warning 1592
