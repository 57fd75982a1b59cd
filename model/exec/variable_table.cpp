#include "model/exec/variable_table.hpp"

#include <unordered_map>

#include "model/base/error.hpp"
#include "model/base/text.hpp"

namespace replsim {
namespace {

using enum VariableInfo::Scope;
using enum VariableInfo::Domain;
using V = Variable;

constexpr bool logged = true;
constexpr std::string_view any_count = "0,9223372036854775807";
constexpr std::string_view cache_sizes = "4096,9223372036854775807";
constexpr std::string_view no_limit = "9223372036854775807";

/// Where a profile decides the initial value, there is none here.
constexpr auto modelled = std::to_array<VariableInfo>({
    {"default_collation_for_utf8mb4", V::utf8mb4_collation, both, collation, "utf8mb4_0900_ai_ci", "", logged},
    {"autocommit", V::autocommit, both, boolean, "ON"},
    {"auto_increment_increment", V::auto_increment_increment, both, number, "1", "1,65535", logged},
    {"auto_increment_offset", V::auto_increment_offset, both, number, "1", "1,65535", logged},
    {"binlog_cache_size", V::binlog_cache_size, global, number, "32768", cache_sizes},
    {"binlog_direct_non_transactional_updates", V::binlog_direct, both, boolean, "OFF"},
    {"binlog_do_db", V::none, startup, list},
    {"binlog_ignore_db", V::none, startup, list},
    {"binlog_format", V::binlog_format, both, choice, "", "MIXED,STATEMENT,ROW"},
    {"binlog_row_image", V::binlog_row_image, both, choice, "FULL", "MINIMAL,NOBLOB,FULL"},
    {"binlog_stmt_cache_size", V::binlog_stmt_cache_size, global, number, "32768", cache_sizes},
    {"binlog_transaction_dependency_tracking", V::tracks_writesets, global, choice, "COMMIT_ORDER",
     "COMMIT_ORDER,WRITESET"},
    {"character_set_client", V::character_set_client, both, charset, "utf8mb4", "", logged},
    {"character_set_connection", V::collation_connection, both, charset, "", "", logged},
    {"character_set_database", V::none, both, derived, "", "", logged},
    {"character_set_results", V::character_set_results, both, charset, "utf8mb4"},
    {"character_set_server", V::collation_server, both, charset, "", "", logged},
    {"collation_connection", V::collation_connection, both, collation, "", "", logged},
    {"collation_database", V::none, both, derived, "", "", logged},
    {"collation_server", V::collation_server, both, collation, "", "", logged},
    {"default_storage_engine", V::default_storage_engine, both, engine, "InnoDB"},
    {"default_time_zone", V::time_zone, startup, zone},
    {"default_tmp_storage_engine", V::default_tmp_storage_engine, both, engine, "InnoDB"},
    {"div_precision_increment", V::div_precision_increment, both, number, "4", "0,30"},
    {"enforce_gtid_consistency", V::enforce_gtid_consistency, global, choice, "OFF", "OFF,ON,WARN"},
    {"explicit_defaults_for_timestamp", V::explicit_defaults_for_timestamp, both, boolean, "ON", "", logged},
    {"foreign_key_checks", V::foreign_key_checks, both, boolean, "ON", "", logged},
    {"group_concat_max_len", V::group_concat_max_len, both, number, "1024", "4,9223372036854775807"},
    {"gtid_binlog_pos", V::none, startup, state},
    {"gtid_binlog_state", V::none, global, state},
    {"gtid_current_pos", V::none, startup, state},
    {"gtid_domain_id", V::gtid_domain_id, both, number, "0", "0,4294967295"},
    {"gtid_executed", V::none, startup, state},
    {"gtid_ignore_duplicates", V::gtid_ignore_duplicates, global, boolean, "OFF"},
    {"gtid_mode", V::gtid_mode, global, choice, "OFF", "OFF,OFF_PERMISSIVE,ON_PERMISSIVE,ON"},
    {"gtid_next", V::none, session, state, "AUTOMATIC"},
    {"gtid_purged", V::none, global, state},
    {"gtid_replica_pos", V::none, global, state},
    {"gtid_seq_no", V::gtid_seq_no, session, number, "0", any_count},
    {"gtid_strict_mode", V::gtid_strict_mode, global, boolean, "OFF"},
    {"hostname", V::none, startup, derived},
    {"innodb_autoinc_lock_mode", V::innodb_autoinc_lock_mode, startup, number, "", "0,2"},
    {"innodb_flush_log_at_trx_commit", V::flush_log_at_commit, global, number, "1", "0,2"},
    {"innodb_lock_wait_timeout", V::innodb_lock_wait_timeout, both, number, "50", "1,1073741824"},
    {"innodb_rollback_on_timeout", V::innodb_rollback_on_timeout, startup, boolean, "OFF"},
    {"identity", V::last_insert_id, session, number, "0", any_count, logged},
    {"insert_id", V::insert_id, session, number, "0", any_count},
    {"last_insert_id", V::last_insert_id, session, number, "0", any_count, logged},
    {"lock_wait_timeout", V::lock_wait_timeout, both, number, "31536000", "1,31536000"},
    {"log_bin", V::log_bin, startup, boolean, "ON"},
    {"log_bin_basename", V::none, startup, text, "binlog"},
    {"log_bin_trust_function_creators", V::trust_function_creators, global, boolean, "OFF"},
    {"log_error_verbosity", V::log_error_verbosity, global, number, "2", "1,3"},
    {"log_replica_updates", V::log_replica_updates, startup, boolean, "ON"},
    {"log_statements_unsafe_for_binlog", V::log_unsafe_statements, global, boolean, "ON"},
    {"log_warnings", V::log_warnings, both, number, "1", any_count},
    {"max_binlog_cache_size", V::max_binlog_cache_size, global, number, no_limit, cache_sizes},
    {"max_binlog_stmt_cache_size", V::max_binlog_stmt_cache_size, global, number, no_limit, cache_sizes},
    {"max_sp_recursion_depth", V::max_sp_recursion_depth, both, number, "0", "0,255"},
    {"pseudo_thread_id", V::pseudo_thread_id, session, number, "0", "0,4294967295", logged},
    {"rand_seed1", V::rand_seed1, session, number, "0", "0,1073741822"},
    {"rand_seed2", V::rand_seed2, session, number, "0", "0,1073741822"},
    {"read_only", V::read_only, global, boolean, "OFF"},
    {"relay_log_recovery", V::relay_log_recovery, startup, boolean, "OFF"},
    {"replica_ddl_exec_mode", V::replica_ddl_exec_mode, global, choice, "STRICT", "STRICT,IDEMPOTENT"},
    {"replica_exec_mode", V::replica_exec_mode, global, choice, "STRICT", "STRICT,IDEMPOTENT"},
    {"replica_parallel_type", V::parallel_by_database, global, choice, "LOGICAL_CLOCK", "LOGICAL_CLOCK,DATABASE"},
    {"replica_parallel_workers", V::parallel_workers, global, number, "0", "0,1024"},
    {"replica_preserve_commit_order", V::preserve_commit_order, global, boolean, "ON"},
    {"replica_skip_errors", V::none, startup, text, "OFF"},
    {"replica_type_conversions", V::replica_type_conversions, global, flags, "",
     "ALL_LOSSY,ALL_NON_LOSSY,ALL_UNSIGNED,ALL_SIGNED"},
    {"replicate_do_db", V::none, global, list},
    {"replicate_do_table", V::none, global, list},
    {"replicate_events_marked_for_skip", V::replicate_marked_events, global, choice, "REPLICATE",
     "REPLICATE,FILTER_ON_SLAVE,FILTER_ON_MASTER"},
    {"replicate_ignore_db", V::none, global, list},
    {"replicate_ignore_table", V::none, global, list},
    {"replicate_rewrite_db", V::none, global, list},
    {"replicate_same_server_id", V::replicate_same_server_id, startup, boolean, "OFF"},
    {"replicate_wild_do_table", V::none, global, list},
    {"replicate_wild_ignore_table", V::none, global, list},
    {"rpl_semi_sync_replica_enabled", V::semi_sync_replica, global, boolean, "OFF"},
    {"rpl_semi_sync_source_enabled", V::semi_sync_source, global, boolean, "OFF"},
    {"rpl_semi_sync_source_timeout", V::semi_sync_timeout, global, number, "10000", "0,4294967295"},
    {"rpl_semi_sync_source_wait_for_replica_count", V::semi_sync_count, global, number, "1", "1,65535"},
    {"rpl_semi_sync_source_wait_point", V::semi_sync_after_commit, global, choice, "AFTER_SYNC",
     "AFTER_SYNC,AFTER_COMMIT"},
    {"server_id", V::server_id, both, number, "1", "0,4294967295"},
    {"server_uuid", V::none, startup, text},
    {"skip_replica_start", V::skip_replica_start, startup, boolean, "OFF"},
    {"skip_replication", V::skip_replication, session, boolean, "OFF"},
    {"sql_log_bin", V::sql_log_bin, session, boolean, "ON"},
    {"sql_mode", V::sql_mode, both, mode},
    {"sql_replica_skip_counter", V::replica_skip_counter, global, number, "0", "0,4294967295"},
    {"super_read_only", V::super_read_only, global, boolean, "OFF"},
    {"sync_binlog", V::sync_binlog, global, number, "1", "0,4294967295"},
    {"time_zone", V::time_zone, both, zone, "SYSTEM", "", logged},
    {"timestamp", V::timestamp, session, instant, "0", "", logged},
    {"transaction_isolation", V::transaction_isolation, both, choice, "REPEATABLE-READ",
     "READ-UNCOMMITTED,READ-COMMITTED,REPEATABLE-READ,SERIALIZABLE"},
    {"transaction_read_only", V::transaction_read_only, both, boolean, "OFF"},
    {"unique_checks", V::unique_checks, both, boolean, "ON", "", logged},
    {"version", V::none, startup, derived},
    {"warning_count", V::none, session, derived},

    {"binlog_row_value_options", V::none, both, fixed, "", ""},
    {"completion_type", V::none, both, fixed, "NO_CHAIN", "NO_CHAIN,0"},

    {"default_week_format", V::none, both, fixed, "0", "0"},
    {"gtid_ignore_duplicates", V::none, global, fixed, "0", "OFF,0"},
    {"innodb_deadlock_detect", V::none, global, fixed, "1", "ON,1"},
    {"innodb_snapshot_isolation", V::none, both, fixed, "0", "OFF,0"},
    {"lc_time_names", V::none, both, fixed, "en_US", "en_US,0", logged},
    {"lower_case_table_names", V::none, startup, fixed, "0", "0"},

    {"sql_auto_is_null", V::none, both, fixed, "0", "OFF,0", logged},
    {"sql_generate_invisible_primary_key", V::none, both, fixed, "0", "OFF,0"},
    {"sql_require_primary_key", V::none, both, fixed, "0", "OFF,0", logged},
    {"sql_safe_updates", V::none, both, fixed, "0", "OFF,0"},
    {"sql_select_limit", V::none, both, fixed, "18446744073709551615", "18446744073709551615"},
    {"system_time_zone", V::none, startup, fixed, "UTC", "UTC"},

    {"sql_notes", V::none, both, inert, "1"},
    {"sql_warnings", V::none, both, inert, "0"},
    {"sql_quote_show_create", V::none, both, inert, "1"},
    {"max_allowed_packet", V::none, both, inert, "67108864"},

    {"wait_timeout", V::none, both, inert, "28800"},
    {"interactive_timeout", V::none, both, inert, "28800"},
    {"net_read_timeout", V::none, both, inert, "30"},
    {"net_write_timeout", V::none, both, inert, "60"},

    {"license", V::none, startup, inert, "GPL"},
    {"version_comment", V::none, startup, inert, "replsim"},
});

constexpr std::string_view inert_in_sessions =
    "big_tables binlog_annotate_row_events binlog_row_metadata binlog_rows_query_log_events "
    "binlog_transaction_compression bulk_insert_buffer_size query_cache_type "
    "information_schema_stats_expiry innodb_strict_mode join_buffer_size lc_messages long_query_time max_error_count "
    "max_execution_time max_heap_table_size myisam_sort_buffer_size net_buffer_length profiling read_buffer_size "
    "read_rnd_buffer_size session_track_gtids session_track_schema session_track_state_change "
    "session_track_system_variables sort_buffer_size sql_big_selects sql_buffer_result sql_log_off tmp_table_size";

constexpr std::string_view inert_in_servers =
    "basedir bind_address binlog_checksum binlog_commit_wait_count binlog_commit_wait_usec binlog_expire_logs_seconds "
    "binlog_group_commit_sync_delay datadir event_scheduler expire_logs_days general_log general_log_file "
    "gtid_cleanup_batch_size innodb_buffer_pool_instances innodb_buffer_pool_size innodb_doublewrite "
    "innodb_file_per_table innodb_flush_method innodb_io_capacity innodb_log_buffer_size innodb_log_file_size "
    "innodb_print_all_deadlocks innodb_redo_log_capacity innodb_stats_auto_recalc innodb_stats_on_metadata "
    "key_buffer_size local_infile log_bin_compress log_bin_compress_min_len log_error log_output "
    "log_queries_not_using_indexes log_slow_replica_statements master_verify_checksum max_binlog_size "
    "max_connect_errors max_connections max_relay_log_size open_files_limit performance_schema pid_file plugin_load "
    "plugin_load_add port query_cache_size relay_log relay_log_purge replica_compressed_protocol replica_net_timeout "
    "replica_sql_verify_checksum report_host skip_name_resolve slow_query_log slow_query_log_file socket "
    "source_verify_checksum sync_relay_log table_definition_cache table_open_cache thread_cache_size tmpdir";

/// Where a server keeps its files, whom it listens to, and how it tunes its I/O, as packages' option files set them.
constexpr std::string_view inert_in_option_files =
    "authentication_policy character_sets_dir core_file default_authentication_plugin external_locking host_cache "
    "host_cache_size innodb_flush_neighbors innodb_io_capacity_max innodb_log_files_in_group innodb_open_files "
    "innodb_read_io_threads innodb_thread_concurrency innodb_use_native_aio innodb_write_io_threads lc_messages_dir "
    "log_bin_index log_slow_admin_statements log_timestamps myisam_recover_options mysqlx mysqlx_bind_address "
    "mysqlx_port mysqlx_socket plugin_dir provider_bzip2 provider_lz4 provider_lzma provider_lzo provider_snappy "
    "query_cache_limit relay_log_index report_port require_secure_transport secure_file_priv ssl ssl_ca ssl_cert "
    "ssl_cipher ssl_key symbolic_links thread_stack tls_version user";

/// Known to matter, so named as a gap rather than as a slip.
constexpr std::string_view uncovered =
    "binlog_alter_two_phase concurrent_insert debug debug_dbug debug_sync default_master_connection "
    "gtid_pos_auto_engines init_connect init_replica last_gtid low_priority_updates mysql56_temporal_format "
    "optimizer_switch pseudo_replica_mode replica_max_statement_time replica_run_triggers_for_rbr "
    "replica_parallel_mode replica_parallel_threads replica_transaction_retries";

std::vector<VariableInfo> list_variables() {
  std::vector<VariableInfo> variables(modelled.begin(), modelled.end());
  for (const std::string_view name : split(inert_in_sessions, ' ')) variables.push_back({name, V::none, both});
  for (const std::string_view name : split(inert_in_servers, ' ')) variables.push_back({name, V::none, global});
  for (const std::string_view name : split(inert_in_option_files, ' ')) variables.push_back({name, V::none, startup});
  return variables;
}

}  // namespace

std::string modern_spelling(std::string_view name) {
  std::string spelling = lower(name);
  std::ranges::replace(spelling, '-', '_');
  if (const std::size_t at = spelling.find("slave"); at != std::string::npos) spelling.replace(at, 5, "replica");
  if (spelling.starts_with("rpl_semi_sync_master")) spelling.replace(spelling.find("master"), 6, "source");
  if (spelling.starts_with("tx_")) spelling.replace(0, 2, "transaction");
  return spelling;
}

std::span<const VariableInfo> all_variables() {
  static const std::vector<VariableInfo> variables = list_variables();
  return variables;
}

const VariableInfo* find_variable(std::string_view spelling) {
  static const auto by_name = [] {
    std::unordered_map<std::string_view, const VariableInfo*> index;
    for (const VariableInfo& variable : all_variables()) index.emplace(variable.name, &variable);
    return index;
  }();
  const auto found = by_name.find(spelling);
  return found == by_name.end() ? nullptr : found->second;
}

bool is_known_variable(std::string_view spelling) {
  return find_variable(spelling) != nullptr || index_of_word(spelling, split(uncovered, ' '));
}

const VariableInfo& variable_named(std::string_view name, std::string_view near) {
  const std::string spelling = modern_spelling(name);
  if (const VariableInfo* found = find_variable(spelling)) return *found;
  std::vector<std::string_view> names = split(uncovered, ' ');
  if (index_of_word(spelling, names)) not_modelled(fmt::format("the variable {}", name), near);
  for (const VariableInfo& variable : all_variables()) names.push_back(variable.name);
  throw Refusal(fmt::format("unknown variable {}", name), near, suggest(spelling, names));
}

}  // namespace replsim
