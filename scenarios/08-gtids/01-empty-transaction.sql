.title Skipping a transaction when there are GTIDs
.defaults gtid_mode=ON
.question The replica stops on a duplicate key, and the DBA skips that GTID with an empty transaction. What goes wrong?

source> CREATE TABLE users (id INT PRIMARY KEY, name CHAR(9));
replica/dba> SET sql_log_bin = 0;
replica/dba> INSERT INTO users VALUES (1, 'test');
source> INSERT INTO users VALUES (1, 'real');
.expect replica stopped 1062

.note A server never applies a GTID twice. So to skip a transaction, commit an empty one with the same GTID.
replica> SET gtid_next = '${source.uuid}:2';
replica> BEGIN;
replica> COMMIT;
replica> SET gtid_next = AUTOMATIC;
.note The GTID sets now match, and the rows do not.
.fault
replica> START REPLICA;
.expect replica running
.expect divergence users

.answer data-differs, write-lost, replication-stops: The empty transaction clears the stop and makes the GTID sets match, but it repairs no rows. The replica keeps its test row and never gets the real one.
.fix
.note The fix: after skipping a transaction, make the rows agree by hand, with sql_log_bin off.
replica/dba> UPDATE users SET name = 'real';
.expect consistent
