.title Skipping a transaction when there are GTIDs
.defaults gtid_mode=ON

source> CREATE TABLE users (id INT PRIMARY KEY, name CHAR(9));
replica/dba> SET sql_log_bin = 0;
replica/dba> INSERT INTO users VALUES (1, 'test');
source> INSERT INTO users VALUES (1, 'real');
.expect replica stopped 1062

.note A server never applies a GTID twice. So to skip one, commit an empty transaction under its name.
replica> SET gtid_next = '${source.uuid}:2';
replica> BEGIN;
replica> COMMIT;
replica> SET gtid_next = AUTOMATIC;
.note The GTID sets now match, and the rows do not.
replica> START REPLICA;
.expect replica running
.expect divergence users

.note The fix: a skip is half of a repair. Make the rows agree, without logging.
replica/dba> UPDATE users SET name = 'real';
.expect consistent
