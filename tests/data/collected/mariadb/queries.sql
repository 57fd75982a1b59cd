-- Run on each server, and save the output as NAME.txt. It changes nothing.
SHOW GLOBAL VARIABLES WHERE Variable_name IN ('server_id', 'version', 'hostname', 'port', 'read_only', 'log_bin',
  'log_slave_updates', 'binlog_format', 'gtid_domain_id', 'gtid_strict_mode', 'gtid_slave_pos', 'gtid_binlog_pos',
  'gtid_binlog_state', 'gtid_ignore_duplicates');
SHOW ALL SLAVES STATUS;
SHOW MASTER STATUS;
SHOW BINLOG EVENTS LIMIT 6;
