.title A hash scan applies two changes of one row in one event
.note The rule is on here. Compare --rule hash-scan-revisits-rows=off.

CREATE TABLE t (k INT, v INT, UNIQUE KEY (k));
INSERT INTO t VALUES (1, 0);
REPLACE INTO t VALUES (1, 1), (1, 2);
.expect consistent when hash-scan-revisits-rows=on
.expect replica stopped 1032 when hash-scan-revisits-rows=off
