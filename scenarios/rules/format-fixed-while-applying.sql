.title The global format cannot change under a running applier
.note The rule is on here. Compare --rule format-fixed-while-applying=off.

replica> SET GLOBAL binlog_format = 'MIXED';
.expect error
