.title A delayed replica can be stopped short of a mistake
.defaults gtid_mode=ON
.include ../pair.topology

m> CREATE TABLE t (id INT PRIMARY KEY);
s> STOP REPLICA;
s> CHANGE REPLICATION SOURCE TO SOURCE_DELAY = 3600;
s> START REPLICA;
m> INSERT INTO t VALUES (1);
.advance 30m
m> DROP TABLE t;

s> STOP REPLICA SQL_THREAD;
s> START REPLICA SQL_THREAD UNTIL SQL_BEFORE_GTIDS = '${m.uuid}:3';
s> SELECT id FROM t;
.expect no rows
.advance 2h
s> SELECT id FROM t;
.expect rows (1)
.expect replica stopped
