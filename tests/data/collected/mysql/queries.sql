-- Run on each server, and save the output as NAME.txt. It changes nothing.
SHOW GLOBAL VARIABLES WHERE Variable_name IN ('server_id', 'version', 'hostname', 'port', 'read_only', 'log_bin',
  'log_slave_updates', 'binlog_format', 'log_replica_updates', 'server_uuid', 'gtid_mode');
SELECT @@GLOBAL.gtid_purged, @@GLOBAL.gtid_executed;
-- These two were renamed in 8.0.22 and 8.2.
SET @replica_status = 'SHOW SLAVE STATUS' /*!80022 , @replica_status = 'SHOW REPLICA STATUS' */;
SET @log_status = 'SHOW MASTER STATUS' /*!80200 , @log_status = 'SHOW BINARY LOG STATUS' */;
PREPARE replica_status FROM @replica_status;
EXECUTE replica_status;
PREPARE log_status FROM @log_status;
EXECUTE log_status;
