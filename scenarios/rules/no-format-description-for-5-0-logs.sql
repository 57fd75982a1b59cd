.title MySQL 5.0 rejects the BINLOG statement with which a later mysqlbinlog opens its dump
.note The rule is off here. Compare --rule no-format-description-for-5-0-logs=on.
.profile mysql-5.0
.server m
.server x
.server y

CREATE TABLE n (id INT PRIMARY KEY, v INT) ENGINE=MyISAM;
.replay m -> x
.expect error 1064 when no-format-description-for-5-0-logs=off
.expect no error when no-format-description-for-5-0-logs=on
.replay m -> y --base64-output=never
.expect no error
