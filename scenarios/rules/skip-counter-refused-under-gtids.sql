.title MySQL 5.7 refuses the skip counter under GTIDs
.profile mysql-5.7
.defaults gtid_mode=ON

replica> STOP SLAVE;
replica> SET GLOBAL sql_slave_skip_counter = 1;
.expect error 1858
