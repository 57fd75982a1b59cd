.title Next year's partition is added with sql_log_bin off
.question A maintenance script adds next year's partition on the source with sql_log_bin off. What goes wrong when the first order of that year arrives?

source> CREATE TABLE orders (id INT, yr INT, PRIMARY KEY (id, yr))
          PARTITION BY RANGE (yr) (PARTITION p2026 VALUES LESS THAN (2027));

.note The script turns logging off, because it is meant to run on each server. Nobody has installed it on the replica.
source/cron> SET sql_log_bin = 0;
source/cron> ALTER TABLE orders ADD PARTITION (PARTITION p2027 VALUES LESS THAN (2028));
.note Nothing shows while the rows still fit the old partition.
source> INSERT INTO orders VALUES (1, 2026);
.expect replica running
.expect schema-difference

.note The first order of the new year has no partition to go to on the replica.
.fault
source> INSERT INTO orders VALUES (2, 2027);
.expect replica stopped 1526

.answer replication-stops: The ALTER TABLE was not logged, so the replica has no partition for 2027. It cannot store the row, and its SQL thread stops with error 1526.
.fix
.note The fix: add the partition on the replica. From then on, let partition changes replicate like any other DDL.
replica> SET sql_log_bin = 0;
replica> ALTER TABLE orders ADD PARTITION (PARTITION p2027 VALUES LESS THAN (2028));
replica> START REPLICA;
source> ALTER TABLE orders ADD PARTITION (PARTITION p2028 VALUES LESS THAN (2029));
source> INSERT INTO orders VALUES (3, 2028);
.expect consistent
