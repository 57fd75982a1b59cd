.title Bug#35583: replaying CREATE TEMPORARY TABLE ... LIKE
.profile mysql-5.1.30
.server source
.server copy
.question On MySQL 5.1.30, a job runs CREATE TEMPORARY TABLE ... LIKE and inserts into the new table. What goes wrong when the binary log is replayed?

source> CREATE TABLE n (id INT);
.checkpoint before

.note A replay runs every session's statements on one connection, and tells their temporary tables apart by
.note pseudo_thread_id. 5.1.30 does not set it for this CREATE.
source/job> CREATE TEMPORARY TABLE work LIKE n;
source/job> INSERT INTO work VALUES (1);
.fault
.replay source -> copy
.expect error 1146

.answer replication-stops, statement-fails: The CREATE is not marked as belonging to the job's session, so the replay creates the table under another pseudo_thread_id. The INSERT cannot find it, and the replay stops with error 1146.
.fix
.note The fix: from 5.1.32, the CREATE is marked as belonging to its session. This is the rule
.note temp-like-and-truncate-are-thread-specific.
.rewind before
.restart source profile=mysql-5.1.37
source/job> CREATE TEMPORARY TABLE work LIKE n;
source/job> INSERT INTO work VALUES (1);
.replay source -> copy
.expect no error
