.title MariaDB cuts off a fraction of a second that MySQL would round up
.note The rule is on here. Compare --rule fractions-are-truncated=off.
.profile mariadb-10.11

CREATE TABLE t (at DATETIME);
INSERT INTO t VALUES ('2027-01-01 10:00:00.9');
SELECT at FROM t;
.expect rows ('2027-01-01 10:00:00')
