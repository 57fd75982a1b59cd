.title In MySQL 5.1 no GTID event comes before a statement
.note The rule is off here. Compare --rule gtid-events=on.
.profile mysql-5.1.41

CREATE TABLE n (id INT);
SHOW BINLOG EVENTS LIMIT 2, 1;
.expect no rows when gtid-events=off
.expect rows when gtid-events=on
