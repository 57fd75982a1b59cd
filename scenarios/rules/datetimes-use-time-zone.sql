.title A replica without the time zone tables stops at a DATETIME that no zone changes
.note The rule is on here. Compare --rule datetimes-use-time-zone=off.
.server m
.server s
.replicate m -> s

CREATE TABLE t (at DATETIME);
SET sql_log_bin = 0;
INSERT INTO mysql.time_zone VALUES (1, 'N');
INSERT INTO mysql.time_zone_name VALUES ('Asia/Tokyo', 1);
INSERT INTO mysql.time_zone_transition_type VALUES (1, 0, 32400, 0, 'JST');
SET sql_log_bin = 1, time_zone = 'Asia/Tokyo';
INSERT INTO t VALUES ('2027-01-01 12:00:00');
.expect replica stopped 1298 when datetimes-use-time-zone=on
.expect consistent when datetimes-use-time-zone=off
