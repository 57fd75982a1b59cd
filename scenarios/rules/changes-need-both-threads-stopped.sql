.title MariaDB's CHANGE MASTER needs the receiver stopped too
.note The rule is on here. Compare --rule changes-need-both-threads-stopped=off.
.profile mariadb-10.11

replica> STOP SLAVE SQL_THREAD;
replica> CHANGE MASTER TO MASTER_DELAY = 60;
.expect error 1198
