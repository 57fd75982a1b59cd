.title Bug#35583: replaying CREATE TEMPORARY TABLE ... LIKE
.profile mysql-5.1.30
.server source
.server copy

source> CREATE TABLE n (id INT);
.checkpoint before

.note A replay is one connection that acts for many. 5.1.30 does not say for which of them this table is made.
source/job> CREATE TEMPORARY TABLE work LIKE n;
source/job> INSERT INTO work VALUES (1);
.replay source -> copy
.expect error 1146

.note The fix, from 5.1.32, is the rule temp-like-and-truncate-are-thread-specific.
.rewind before
.restart source profile=mysql-5.1.37
source/job> CREATE TEMPORARY TABLE work LIKE n;
source/job> INSERT INTO work VALUES (1);
.replay source -> copy
.expect no error
