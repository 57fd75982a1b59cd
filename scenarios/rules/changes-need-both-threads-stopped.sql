.title MariaDB's CHANGE MASTER needs the receiver stopped too
.profile mariadb-10.11

replica> STOP SLAVE SQL_THREAD;
replica> CHANGE MASTER TO MASTER_DELAY = 60;
.expect error 1198
