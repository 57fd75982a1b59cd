.title A MySQL 5.0 log, read with a later mysqlbinlog
.profile mysql-5.0
.server source
.server copy

source> CREATE TABLE n (id INT);

.note The dump opens with a BINLOG statement, which 5.0 does not have.
.replay source -> copy
.expect error 1064

.note The fix is a flag. The rule no-format-description-for-5-0-logs was proposed, and is in no release.
.replay source -> copy --base64-output=never
.expect no error
