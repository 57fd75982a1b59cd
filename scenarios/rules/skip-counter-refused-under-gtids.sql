.title MySQL 5.7 refuses the skip counter under GTIDs
.note The rule is on here. Compare --rule skip-counter-refused-under-gtids=off.
.profile mysql-5.7
.defaults gtid_mode=ON

replica> STOP SLAVE;
replica> SET GLOBAL sql_slave_skip_counter = 1;
.expect error 1858
