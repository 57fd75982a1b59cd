.title MySQL 8.4 refuses IGNORE_SERVER_IDS under GTIDs
.defaults gtid_mode=ON

replica> STOP REPLICA;
replica> CHANGE REPLICATION SOURCE TO IGNORE_SERVER_IDS = (9);
.expect error
