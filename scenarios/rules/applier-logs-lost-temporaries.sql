.title A replica logs the drop of the temporary tables that its source lost in a crash
.defaults binlog_format=STATEMENT
.include ../pair.topology

CREATE TEMPORARY TABLE x (id INT);
.crash m
.start m
.expect binlog 'DROP TEMPORARY' on s
