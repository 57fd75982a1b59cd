.title A replica logs the drop of the temporary tables that its source lost in a crash
.note The rule is on here. Compare --rule applier-logs-lost-temporaries=off.
.defaults binlog_format=STATEMENT
.server m
.server s
.replicate m -> s

CREATE TEMPORARY TABLE x (id INT);
.crash m
.start m
.expect binlog 'DROP TEMPORARY' on s
