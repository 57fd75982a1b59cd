.title A MySQL 5.0 log, read with a later mysqlbinlog
.profile mysql-5.0
.server source
.server copy
.question A MySQL 5.0 binary log is read with a later mysqlbinlog, and piped into a 5.0 server. What goes wrong?

source> CREATE TABLE n (id INT);

.note The output of mysqlbinlog starts with a BINLOG statement, which MySQL 5.0 does not have.
.fault
.replay source -> copy
.expect error 1064

.answer replication-stops, statement-fails: The later mysqlbinlog starts its output with a BINLOG statement. MySQL 5.0 does not have that statement, so the replay stops with error 1064.
.fix
.note The fix: --base64-output=never leaves that statement out. Leaving it out by default was proposed (the rule
.note no-format-description-for-5-0-logs), but no release does so.
.replay source -> copy --base64-output=never
.expect no error
