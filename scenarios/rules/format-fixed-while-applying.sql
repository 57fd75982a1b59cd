.title The global format cannot change under a running applier

replica> SET GLOBAL binlog_format = 'MIXED';
.expect error
