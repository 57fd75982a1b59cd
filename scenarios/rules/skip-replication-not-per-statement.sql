.title MDEV-6957: SET STATEMENT skip_replication replicated well, but broke a replay
.note The rule is off here. Compare --rule skip-replication-not-per-statement=on.
.profile mariadb-10.11
.defaults binlog_format=STATEMENT
.rule skip-replication-not-per-statement=off
.server m
.server s
.replicate m -> s
.server x

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
SET STATEMENT skip_replication = 1 FOR INSERT INTO t VALUES (1, 0);
.expect error 1971 when skip-replication-not-per-statement=on
.expect consistent
.replay m -> x
.expect error 1929 when skip-replication-not-per-statement=off
