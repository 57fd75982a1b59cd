.title Under MINIMAL, the after image of an upsert has every column of its insert
.defaults binlog_row_image=MINIMAL

replica> STOP REPLICA; SET GLOBAL binlog_format = 'ROW'; START REPLICA;
source> SET binlog_format = 'ROW';
source> CREATE TABLE t (id INT PRIMARY KEY, u INT, v INT, w INT);
source> INSERT INTO t VALUES (1, 1, 1, 1);
replica> UPDATE t SET u = 9, w = 9;
source> INSERT INTO t (id, u) VALUES (1, 5) ON DUPLICATE KEY UPDATE v = 2;
replica> SELECT u, v, w FROM t;
.expect rows (1, 2, 9)
source> UPDATE t SET w = 3;
.expect consistent
