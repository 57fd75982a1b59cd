.title MySQL 8.4 refuses IGNORE_SERVER_IDS under GTIDs
.note The rule is on here. Compare --rule ignore-ids-refused-under-gtids=off.
.defaults gtid_mode=ON

replica> STOP REPLICA;
replica> CHANGE REPLICATION SOURCE TO IGNORE_SERVER_IDS = (9);
.expect error
