#include "model/exec/variable_classes.hpp"

#include <array>

#include "model/base/text.hpp"

namespace replsim {
namespace {

constexpr auto server_classes = std::to_array<VariableClass>({
    {VariableInfo::Domain::environment, "it says where the server keeps its files",
     "basedir character_sets_dir chroot datadir general_log_file ignore_db_dir ignore_db_dirs "
     "innodb_buffer_pool_filename innodb_data_file_path innodb_data_home_dir innodb_directories "
     "innodb_doublewrite_dir innodb_log_group_home_dir innodb_redo_log_archive_dirs innodb_temp_data_file_path "
     "innodb_temp_tablespaces_dir innodb_tmpdir innodb_undo_directory aria_log_dir_path language lc_messages_dir "
     "log_bin_index log_ddl_recovery log_error log_isam log_slow_query_file log_tc master_info_file pid_file "
     "plugin_dir relay_log relay_log_basename relay_log_index relay_log_info_file replica_load_tmpdir "
     "secure_file_priv slow_query_log_file tmpdir des_key_file ft_stopword_file core_file log_syslog log_syslog_* "
     "log_error_services"},
    {VariableInfo::Domain::environment, "it says how the process is run, or how it is reached and by whom",
     "admin_* bind_address console daemonize extra_port port socket user mysqlx* unix_socket "
     "proxy_protocol_networks ssl* tls_* require_secure_transport auto_generate_certs caching_sha2_password_* "
     "sha256_password_* skip_name_resolve feedback* gdb debug_gdb create_admin_listener_thread"},
    {VariableInfo::Domain::environment, "it loads a plugin, or encrypts what is on the disk",
     "plugin_load plugin_load_add early_plugin_load plugin_maturity keyring_* binlog_encryption "
     "binlog_rotate_encryption_master_key_at_startup encrypt_* innodb_encrypt_* innodb_encryption_* "
     "innodb_default_encryption_key_id innodb_redo_log_encrypt innodb_undo_log_encrypt rpl_semi_sync_replica "
     "rpl_semi_sync_source"},
    {VariableInfo::Domain::environment, "it belongs to Galera, which is off", "wsrep_*"},
    {VariableInfo::Domain::environment, "it belongs to NDB Cluster, which is off", "ndb*"},
    {VariableInfo::Domain::harmless, "it concerns only the error, general or slow log, or what is monitored",
     "general_log log_output log_queries_not_using_indexes log_raw log_short_format log_slow_* "
     "log_throttle_queries_not_using_indexes log_timestamps log_disabled_statements log_error_suppression_list "
     "long_query_time min_examined_row_limit slow_launch_time slow_query_log sql_log_off performance_schema* "
     "profiling profiling_history_size optimizer_trace* end_markers_in_json max_digest_length userstat "
     "user_variables innodb_monitor_* innodb_metrics innodb_print_* innodb_deadlock_report innodb_status_* "
     "innodb_buf_dump_status_frequency innodb_buffer_page* innodb_cmp* innodb_lock_waits innodb_locks innodb_sys_* "
     "innodb_tablespaces_encryption innodb_trx rpl_semi_sync_replica_trace_level rpl_semi_sync_source_trace_level "
     "silent_startup stack_trace skip_stack_trace exit_info debug_exit_info progress_report_time report_* "
     "show_replica_auth_info connection_memory_status_limit global_connection_memory_status_limit "
     "enable_secondary_engine_statistics"},
    {VariableInfo::Domain::harmless, "it changes only how messages and descriptions are shown",
     "lc_messages max_error_count note_verbosity sql_warnings sql_quote_show_create explain_* "
     "show_compatibility_56 show_create_table_* "
     "show_old_temporals print_identified_with_as_hex terminology_use_previous information_schema_stats_expiry "
     "resultset_metadata session_track_* date_format datetime_format time_format"},
    {VariableInfo::Domain::harmless, "it sizes a cache or buffer, which changes only speed",
     "back_log big_tables binlog_file_cache_size bulk_insert_buffer_size connection_memory_chunk_size "
     "global_connection_memory_tracking host_cache_size skip_host_cache innodb_buffer_pool_* innodb_change_buffer* "
     "innodb_ddl_* innodb_dedicated_server innodb_log_buffer_size innodb_open_files innodb_sort_buffer_size "
     "innodb_disable_sort_file_cache internal_tmp_* key_buffer_size key_cache_* large_page* super_large_pages "
     "memlock locked_in_memory log_tc_size max_tmp_tables metadata_locks_* multi_range_count net_buffer_length "
     "open_files_limit preload_buffer_size query_alloc_block_size query_cache_* query_prealloc_size "
     "range_alloc_block_size read_buffer_size read_rnd_buffer_size rowid_merge_buff_size rpl_read_size "
     "schema_definition_cache select_into_* set_operations_buffer_size sort_buffer_size sql_buffer_result "
     "stored_program_* table_cache table_definition_cache table_open_cache* tablespace_definition_cache temp_pool "
     "temptable_* thread_cache_size tmp_memory_table_size tmp_table_size transaction_alloc_block_size "
     "transaction_prealloc_size myisam_sort_buffer_size myisam_max_sort_file_size myisam_mmap_size myisam_use_mmap "
     "container_aware server_memory gtid_cleanup_batch_size gtid_executed_compression_period"},
    {VariableInfo::Domain::harmless, "it tunes background work or the layout of files, and changes no row",
     "aria_* innodb_adaptive_* innodb_alter_copy_bulk innodb_autoextend_increment innodb_checksum* "
     "innodb_commit_concurrency innodb_compression_* innodb_concurrency_tickets innodb_defragment* "
     "innodb_doublewrite* innodb_extend_and_initialize innodb_fatal_semaphore_wait_threshold "
     "innodb_file_format_check innodb_file_format_max innodb_fill_factor innodb_flush_method "
     "innodb_flush_neighbors innodb_flush_sync innodb_flushing_avg_loops innodb_fsync_threshold "
     "innodb_idle_flush_pct innodb_immediate_scrub_data_uncompressed innodb_io_capacity* innodb_linux_aio "
     "innodb_log_* innodb_lru_* innodb_max_dirty_pages_pct* innodb_max_purge_lag* innodb_max_undo_log_size "
     "innodb_numa_interleave innodb_old_blocks_* innodb_page_cleaners innodb_parallel_read_threads "
     "innodb_prefix_index_cluster_optimization innodb_purge_* innodb_random_read_ahead innodb_read_ahead_threshold "
     "innodb_read_io_threads innodb_redo_log_capacity innodb_replication_delay innodb_rollback_segments "
     "innodb_segment_reserve_factor innodb_spin_wait_* innodb_sync_* innodb_thread_* innodb_undo_log_truncate "
     "innodb_undo_logs innodb_undo_tablespaces innodb_use_* innodb_validate_tablespace_paths "
     "innodb_write_io_threads innodb_support_xa column_compression_* external_locking skip_external_locking flush "
     "flush_time sync_frm debug_no_sync debug_no_thread_alarm symbolic_links keep_files_on_create "
     "myisam_block_size myisam_repair_threads myisam_recover_options thread_handling thread_pool_* "
     "replication_optimize_for_static_plugin_config replication_sender_observe_commit_only deadlock_search_depth_* "
     "deadlock_timeout_* binlog_gtid_simple_recovery relay_log_purge max_relay_log_size"},
    {VariableInfo::Domain::harmless, "it steers only the choice of a plan, which a server is free to make in any case",
     "analyze_* eq_range_index_dive_limit expensive_subquery_limit histogram_* in_predicate_conversion_threshold "
     "innodb_stats_* join_buffer_* join_cache_level max_length_for_sort_data max_rowid_filter_size "
     "max_seeks_for_key mrr_buffer_size myisam_stats_method optimizer_adjust_secondary_key_costs "
     "optimizer_extra_pruning_depth optimizer_join_limit_pref_ratio optimizer_max_* optimizer_prune_level "
     "optimizer_search_depth optimizer_selectivity_sampling_limit optimizer_use_condition_selectivity "
     "range_optimizer_max_mem_size secondary_engine_cost_threshold use_secondary_engine use_stat_tables "
     "sql_big_selects"},
    {VariableInfo::Domain::harmless, "it concerns logging in, or how soon a broken connection is noticed",
     "connect_timeout interactive_timeout net_read_timeout net_write_timeout net_retry_count port_open_timeout "
     "tcp_* max_connect_errors max_password_errors extra_max_connections default_password_lifetime "
     "disconnect_on_expired_password secure_auth check_proxy_users mysql_native_password_proxy_users "
     "generated_random_password_length old_style_user_limits validate_user_plugins skip_show_database "
     "protocol_compression_algorithms replica_compressed_protocol replica_net_timeout rpl_stop_replica_timeout "
     "rpl_semi_sync_replica_kill_conn_timeout read_binlog_speed_limit"},
    {VariableInfo::Domain::harmless,
     "it changes how events are packed or annotated, and every replica that can follow applies them alike",
     "replicate_annotate_row_events source_verify_checksum replica_sql_verify_checksum original_commit_timestamp "
     "immediate_server_version"},
    {VariableInfo::Domain::harmless, "it changes only the timing of commits and workers, which is open in any case",
     "binlog_commit_wait_* binlog_group_commit_* binlog_max_flush_queue_time binlog_optimize_thread_scheduling "
     "binlog_transaction_dependency_history_size replica_checkpoint_period rpl_semi_sync_replica_delay_master "
     "replica_transaction_retry_interval replica_parallel_max_queued replica_domain_parallel_threads "
     "delayed_* max_write_lock_count"},
    {VariableInfo::Domain::harmless, "it matters only when a disk is full or fails", "binlog_error_action"},
    {VariableInfo::Domain::harmless,
     "it matters only to an insert that comes in the middle of a SELECT, and statements take no time here",
     "concurrent_insert"},
    {VariableInfo::Domain::harmless, "it matters only to SQL or an engine that is refused itself",
     "archive federated sequence ft_* innodb_ft_* innodb_optimize_fulltext_only ngram* "
     "character_set_filesystem external_table_* innodb_api_* transaction_allow_batching "
     "replica_allow_batching allow_suspicious_udfs avoid_temporal_upgrade disable_partition_engine_check "
     "group_replication_consistency table_encryption_privilege_check persist_only_admin_x509_subject "
     "persist_sensitive_variables_in_plaintext"},
    {VariableInfo::Domain::harmless, "it describes the build",
     "build_id character_set_system have_* innodb_version large_files_support license lower_case_file_system "
     "protocol_version server_uid version_*"},
    {VariableInfo::Domain::harmless, "it bounds recursion, which the model bounds by limits of its own",
     "thread_stack"},
    {VariableInfo::Domain::limit, "",
     "connection_memory_limit global_connection_memory_limit innodb_online_alter_log_max_size max_session_mem_used "
     "parser_max_mem_size regexp_stack_limit regexp_time_limit replica_pending_jobs_size_max "
     "max_points_in_geometry myisam_data_pointer_size tmp_disk_table_size max_join_size"},
    {VariableInfo::Domain::fixed, "",
     "abort_replica_event_count activate_all_roles_on_login activate_mandatory_roles alter_algorithm ansi "
     "automatic_sp_privileges "
     "binlog_alter_two_phase binlog_order_commits binlog_row_value_options blackhole block_encryption_mode "
     "bootstrap character_set_client_handshake check_constraint_checks check_table_functions completion_type debug "
     "debug_abort_replica_event_count debug_disconnect_replica_event_count debug_max_binlog_dump_events "
     "debug_sporadic_binlog_dump_fail default_regex_flags default_table_encryption "
     "delay_key_write disabled_storage_engines disconnect_replica_event_count enforce_storage_engine flashback "
     "getopt_prefix_matching gtid_pos_auto_engines help idle_* ignore_builtin_innodb "
     "init_connect init_file init_replica init_rpl_role initialize* innodb innodb_deadlock_detect "
     "innodb_fast_shutdown innodb_file_format innodb_force_* innodb_instant_alter_column_allowed "
     "innodb_large_prefix innodb_locks_unsafe_for_binlog innodb_page_size innodb_read_only* "
     "innodb_snapshot_isolation innodb_table_locks log_basename log_bin_use_v1_row_events "
     "log_builtin_as_identified_by_password low_priority_updates mandatory_roles "
     "master_retry_count max_binlog_dump_events max_execution_time "
     "max_statement_time mysql56_temporal_format new no_dd_upgrade offline_mode old old_alter_table old_mode "
     "old_passwords optimizer_switch partial_revokes partition password_* persisted_globals_load "
     "rbr_exec_mode relay_log_space_limit replica_checkpoint_group replica_max_statement_time "
     "replica_transaction_retry_errors require_row_format restrict_fk_on_non_standard_key "
     "rpl_semi_sync_source_wait_no_replica safe_mode safe_user_create secure_timestamp server_id_bits "
     "show_gipk_in_create_table_and_information_schema skip_grant_tables skip_networking skip_new "
     "sporadic_binlog_dump_fail sql_auto_is_null "
     "sql_if_exists sql_select_limit "
     "standard_compliant_cte strict_password_validation system_time_zone tc_heuristic_recover "
     "system_versioning_* windowing_use_high_precision transaction_write_set_extraction updatable_views_with_limit "
     "upgrade validate_config verbose wsrep_on "
     "ndbcluster"},
    {VariableInfo::Domain::unmodelled, "", "error_count external_user gtid_owned last_gtid proxy_user statement_id"},
});

}  // namespace

std::span<const VariableClass> variable_classes() { return server_classes; }

std::span<const VariableClass> plugin_variable_classes() {
  using enum VariableInfo::Domain;
  static constexpr auto classes = std::to_array<VariableClass>({
      {environment, "it belongs to a plugin that changes no row",
       "audit_log* clone_* connection_control* file_key_management* mysqlx* provider_* query_response_time* "
       "server_audit*"},
      {unmodelled, "",
       "cracklib_* debug_* group_replication_* rocksdb* simple_password_check* tokudb* validate_password*"},
  });
  return classes;
}

std::string_view claim_on(const VariableClass& group, std::string_view spelling) {
  std::string_view best;
  for (const std::string_view pattern : split(group.names, ' ')) {
    if (pattern == spelling) return pattern;
    if (pattern.ends_with('*') && spelling.starts_with(pattern.substr(0, pattern.size() - 1)) &&
        pattern.size() > best.size())
      best = pattern;
  }
  return best;
}

}  // namespace replsim
