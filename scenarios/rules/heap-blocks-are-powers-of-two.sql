.title A small MEMORY table holds more rows on MariaDB
.note "replsim policy show heap-blocks-are-powers-of-two" gives the value of this rule in each release.
.profile mariadb-10.11

SET max_heap_table_size = 16384;
CREATE TABLE d (n INT);
INSERT INTO d VALUES (1), (2), (3), (4), (5), (6), (7);
CREATE TABLE t (id INT PRIMARY KEY, v CHAR(250)) ENGINE=MEMORY;
INSERT INTO t SELECT a.n * 10 + b.n, '' FROM d a, d b;
.expect no error
