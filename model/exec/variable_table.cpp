#include "model/exec/variable_table.hpp"

#include <unordered_map>

#include "model/base/error.hpp"
#include "model/base/text.hpp"
#include "model/exec/variable_classes.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

using enum VariableInfo::Scope;
using enum VariableInfo::Domain;
using V = Variable;

constexpr bool logged = true;
constexpr std::string_view any_count = "0,9223372036854775807";
constexpr std::string_view cache_sizes = "4096,9223372036854775807";
constexpr std::string_view no_limit = "9223372036854775807";

/// The variables that the model acts on.
constexpr auto modelled = std::to_array<VariableInfo>({
    {"authentication_policy", V::none, global, text},
    {"default_authentication_plugin", V::none, startup, text},
    {"default_collation_for_utf8mb4", V::utf8mb4_collation, both, collation, "utf8mb4_0900_ai_ci", "", logged},
    {"autocommit", V::autocommit, both, boolean, "ON"},
    {"auto_increment_increment", V::auto_increment_increment, both, number, "1", "1,65535", logged},
    {"auto_increment_offset", V::auto_increment_offset, both, number, "1", "1,65535", logged},
    {"binlog_annotate_row_events", V::binlog_annotate_rows, both, boolean},
    {"binlog_cache_size", V::binlog_cache_size, global, number, "32768", cache_sizes},
    {"binlog_checksum", V::binlog_checksum, global, choice, "CRC32", "NONE,CRC32"},
    {"binlog_direct_non_transactional_updates", V::binlog_direct, both, boolean, "OFF"},
    {"binlog_do_db", V::none, startup, list},
    {"binlog_ignore_db", V::none, startup, list},
    {"binlog_expire_logs_auto_purge", V::binlog_expire_auto_purge, global, boolean, "ON"},
    {"binlog_expire_logs_seconds", V::binlog_expire_seconds, global, number, "", "0,4294967295"},
    {"binlog_format", V::binlog_format, both, choice, "", "MIXED,STATEMENT,ROW"},
    {"binlog_row_event_max_size", V::binlog_row_event_max_size, startup, number, "8192", "256,4294967295"},
    {"binlog_row_image", V::binlog_row_image, both, choice, "FULL", "MINIMAL,NOBLOB,FULL"},
    {"binlog_row_metadata", V::binlog_row_metadata, global, choice, "", "NO_LOG,MINIMAL,FULL"},
    {"binlog_rows_query_log_events", V::binlog_rows_query, both, boolean},
    {"binlog_stmt_cache_size", V::binlog_stmt_cache_size, global, number, "32768", cache_sizes},
    {"binlog_transaction_compression", V::binlog_compression, both, boolean},
    {"binlog_transaction_compression_level_zstd", V::binlog_compression_level, both, number, "3", "1,22"},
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
    {"cte_max_recursion_depth", V::cte_max_recursion_depth, both, number, "", "0,4294967295"},
    {"default_master_connection", V::none, session, text},
    {"default_storage_engine", V::default_storage_engine, both, engine, "InnoDB"},
    {"default_time_zone", V::time_zone, startup, zone},
    {"default_tmp_storage_engine", V::default_tmp_storage_engine, both, engine},
    {"default_week_format", V::default_week_format, both, number, "0", "0,7"},
    {"div_precision_increment", V::div_precision_increment, both, number, "4", "0,30"},
    {"enforce_gtid_consistency", V::enforce_gtid_consistency, global, choice, "OFF", "OFF,ON,WARN"},
    {"event_scheduler", V::event_scheduler, global, choice, "", "OFF,ON,DISABLED"},
    {"expire_logs_days", V::binlog_expire_seconds, global, days},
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
    {"in_transaction", V::none, session, derived},
    {"innodb_autoinc_lock_mode", V::innodb_autoinc_lock_mode, startup, number, "", "0,2"},
    {"innodb_default_row_format", V::default_row_format, global, choice, "DYNAMIC", "REDUNDANT,COMPACT,DYNAMIC"},
    {"innodb_file_per_table", V::file_per_table, global, boolean, "ON"},
    {"innodb_flush_log_at_timeout", V::flush_log_at_timeout, global, number, "1", "0,2700"},
    {"innodb_flush_log_at_trx_commit", V::flush_log_at_commit, global, number, "1", "0,2"},
    {"innodb_lock_wait_timeout", V::innodb_lock_wait_timeout, both, number, "50", "1,1073741824"},
    {"innodb_native_foreign_keys", V::native_foreign_keys, startup, boolean, "OFF"},
    {"innodb_rollback_on_timeout", V::innodb_rollback_on_timeout, startup, boolean, "OFF"},
    {"innodb_strict_mode", V::innodb_strict_mode, both, boolean, "ON"},
    {"identity", V::last_insert_id, session, number, "0", any_count, logged},
    {"insert_id", V::insert_id, session, number, "0", any_count},
    {"last_insert_id", V::last_insert_id, session, number, "0", any_count, logged},
    {"lc_time_names", V::lc_time_names, both, locale, "en_US", "", logged},
    {"local_infile", V::local_infile, global, boolean},
    {"lock_wait_timeout", V::lock_wait_timeout, both, number, "31536000", "1,31536000"},
    {"log_bin", V::log_bin, startup, boolean, "ON"},
    {"log_bin_basename", V::none, startup, text, "binlog"},
    {"log_bin_compress", V::log_bin_compress, global, boolean, "OFF"},
    {"log_bin_compress_min_len", V::log_bin_compress_min_len, global, number, "256", "10,1024"},
    {"log_bin_trust_function_creators", V::trust_function_creators, global, boolean, "OFF"},
    {"log_error_verbosity", V::log_error_verbosity, global, number, "2", "1,3"},
    {"log_replica_updates", V::log_replica_updates, startup, boolean, "ON"},
    {"log_statements_unsafe_for_binlog", V::log_unsafe_statements, global, boolean, "ON"},
    {"log_warnings", V::log_warnings, both, number, "1", any_count},
    {"lower_case_table_names", V::lower_case_table_names, startup, number, "0", "0,2"},
    {"master_info_repository", V::source_info_in_table, global, choice, "", "FILE,TABLE"},
    {"max_allowed_packet", V::max_allowed_packet, both, number, "", "1024,1073741824"},
    {"max_binlog_cache_size", V::max_binlog_cache_size, global, number, no_limit, cache_sizes},
    {"max_binlog_size", V::max_binlog_size, global, number, "1073741824", "4096,1073741824"},
    {"max_binlog_stmt_cache_size", V::max_binlog_stmt_cache_size, global, number, no_limit, cache_sizes},
    {"max_connections", V::max_connections, global, number, "151", "1,100000"},
    {"max_delayed_threads", V::max_delayed_threads, both, number, "20", "0,16384"},
    {"max_heap_table_size", V::max_heap_table_size, both, number, "16777216", "16384,9223372036854775807"},
    {"max_insert_delayed_threads", V::max_delayed_threads, both, number, "20", "0,16384"},
    {"max_prepared_stmt_count", V::max_prepared_stmt_count, global, number, "16382", "0,4194304"},
    {"max_recursive_iterations", V::max_recursive_iterations, both, number, "", "0,4294967295"},
    {"max_sort_length", V::max_sort_length, both, number, "1024", "4,8388608"},
    {"max_sp_recursion_depth", V::max_sp_recursion_depth, both, number, "0", "0,255"},
    {"max_user_connections", V::max_user_connections, both, number, "0", "0,4294967295"},
    {"mysql_native_password", V::none, startup, text},
    {"original_server_version", V::original_server_version, session, number, "999999", "0,999999", logged},
    {"pseudo_replica_mode", V::pseudo_replica_mode, session, boolean, "OFF"},
    {"pseudo_thread_id", V::pseudo_thread_id, session, number, "0", "0,4294967295", logged},
    {"rand_seed1", V::rand_seed1, session, number, "0", "0,1073741822"},
    {"rand_seed2", V::rand_seed2, session, number, "0", "0,1073741822"},
    {"read_only", V::read_only, global, boolean, "OFF"},
    {"relay_log_info_repository", V::relay_log_info_in_table, global, choice, "", "FILE,TABLE"},
    {"relay_log_recovery", V::relay_log_recovery, startup, boolean, "OFF"},
    {"replica_ddl_exec_mode", V::replica_ddl_exec_mode, global, choice, "STRICT", "STRICT,IDEMPOTENT"},
    {"replica_exec_mode", V::replica_exec_mode, global, choice, "STRICT", "STRICT,IDEMPOTENT"},
    {"replica_max_allowed_packet", V::replica_max_allowed_packet, global, number, "1073741824", "1024,1073741824"},
    {"replica_parallel_mode", V::parallel_mode, global, choice, "optimistic",
     "none,minimal,conservative,optimistic,aggressive"},
    {"replica_parallel_threads", V::parallel_workers, global, number, "", "0,16383"},
    {"replica_parallel_type", V::parallel_by_database, global, choice, "LOGICAL_CLOCK", "LOGICAL_CLOCK,DATABASE"},
    {"replica_parallel_workers", V::parallel_workers, global, number, "", "0,1024"},
    {"replica_preserve_commit_order", V::preserve_commit_order, global, boolean, "ON"},
    {"replica_rows_search_algorithms", V::rows_search_algorithms, global, flags, "", "TABLE_SCAN,INDEX_SCAN,HASH_SCAN"},
    {"replica_run_triggers_for_rbr", V::run_triggers_for_rbr, global, choice, "NO", "NO,YES,LOGGING,ENFORCE"},
    {"replica_skip_errors", V::none, startup, text, "OFF"},
    {"replica_transaction_retries", V::replica_transaction_retries, global, number, "10", any_count},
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
    {"skip_parallel_replication", V::skip_parallel_replication, session, boolean, "OFF"},
    {"skip_replica_start", V::skip_replica_start, startup, boolean, "OFF"},
    {"skip_replication", V::skip_replication, session, boolean, "OFF"},
    {"sql_generate_invisible_primary_key", V::generate_primary_key, both, boolean},
    {"sql_log_bin", V::sql_log_bin, session, boolean, "ON"},
    {"sql_mode", V::sql_mode, both, mode},
    {"sql_notes", V::sql_notes, both, boolean, "ON"},
    {"sql_replica_skip_counter", V::replica_skip_counter, global, number, "0", "0,4294967295"},
    {"sql_require_primary_key", V::require_primary_key, both, boolean, "", "", logged},
    {"sql_safe_updates", V::sql_safe_updates, both, boolean, "OFF"},
    {"storage_engine", V::default_storage_engine, both, engine, "InnoDB"},
    {"super_read_only", V::super_read_only, global, boolean, "OFF"},
    {"sync_binlog", V::sync_binlog, global, number, "1", "0,4294967295"},
    {"sync_relay_log", V::sync_relay_log, global, number, "10000", "0,4294967295"},
    {"sync_relay_log_info", V::sync_relay_log_info, global, number, "10000", "0,4294967295"},
    {"sync_source_info", V::sync_source_info, global, number, "10000", "0,4294967295"},
    {"sysdate_is_now", V::sysdate_is_now, startup, boolean, "OFF"},
    {"system_versioning_alter_history", V::alter_keeps_history, both, choice, "ERROR", "ERROR,KEEP"},
    {"time_zone", V::time_zone, both, zone, "SYSTEM", "", logged},
    {"timestamp", V::timestamp, session, instant, "0", "", logged},
    {"transaction_isolation", V::transaction_isolation, both, choice, "REPEATABLE-READ",
     "READ-UNCOMMITTED,READ-COMMITTED,REPEATABLE-READ,SERIALIZABLE"},
    {"transaction_read_only", V::transaction_read_only, both, boolean, "OFF"},
    {"unique_checks", V::unique_checks, both, boolean, "ON", "", logged},
    {"version", V::none, startup, derived},
    {"wait_timeout", V::wait_timeout, both, number, "28800", "1,31536000"},
    {"warning_count", V::none, session, derived},

    {"xa_detach_on_prepare", V::xa_detach_on_prepare, both, boolean},
});

using VariableIndex = std::unordered_map<std::string_view, const VariableInfo*>;

/// The family of a plugin's variables that it belongs to, if any.
std::string_view plugin_family_of(std::string_view spelling) {
  for (const VariableClass& group : plugin_variable_classes()) {
    if (const std::string_view claim = claim_on(group, spelling); !claim.empty()) return claim;
  }
  return {};
}

/// The variables of every inventory that the model does not act on, and each family of a plugin's. Few runs need them.
class OtherVariables {
 public:
  static const OtherVariables& all() {
    static const OtherVariables variables;
    return variables;
  }

  const VariableInfo* find(std::string_view spelling) const {
    auto found = by_name_.find(spelling);
    if (found == by_name_.end()) found = by_name_.find(plugin_family_of(spelling));
    return found == by_name_.end() ? nullptr : &found->second;
  }

  const std::map<std::string, VariableInfo, std::less<>>& by_name() const { return by_name_; }

 private:
  OtherVariables() {
    for (const VariableClass& group : variable_classes()) {
      for (const std::string_view pattern : split(group.names, ' ')) patterns_.emplace(pattern, group.domain);
    }
    for (const Inventory* inventory : Inventory::all()) {
      for (const Inventory::Entry& entry : inventory->entries(Inventory::Section::variables)) {
        const std::string spelling = modern_spelling(entry.name);
        add(spelling, domain_of(spelling));
      }
    }
    for (const VariableClass& group : plugin_variable_classes()) {
      for (const std::string_view pattern : split(group.names, ' ')) add(std::string(pattern), group.domain);
    }
  }

  VariableInfo::Domain domain_of(std::string name) const {
    auto found = patterns_.find(name);
    for (; found == patterns_.end() && !name.empty(); name.pop_back()) found = patterns_.find(name + '*');
    return found == patterns_.end() ? unmodelled : found->second;
  }

  void add(const std::string& spelling, VariableInfo::Domain domain) {
    const auto entry = by_name_.try_emplace(spelling).first;
    // This one is in every statement's event.
    entry->second = {.name = entry->first, .domain = domain, .travels_with_statements = spelling == "sql_auto_is_null"};
  }

  std::unordered_map<std::string_view, VariableInfo::Domain> patterns_;
  std::map<std::string, VariableInfo, std::less<>> by_name_;
};

}  // namespace

std::span<const VariableInfo> modelled_variables() { return modelled; }

const VariableInfo* find_variable(std::string_view spelling) {
  static const VariableIndex by_name = [] {
    VariableIndex index;
    for (const VariableInfo& variable : modelled) index.emplace(variable.name, &variable);
    return index;
  }();
  const auto found = by_name.find(spelling);
  return found == by_name.end() ? OtherVariables::all().find(spelling) : found->second;
}

std::optional<Inventory::Variable> in_release(const VariableInfo& variable, const Policy& policy) {
  if (policy.lists(Rule::missing_variables, variable.name)) return std::nullopt;
  if (variable.name.ends_with('*'))
    return Inventory::Variable{.name = variable.name, .is_global = true, .is_option = true};
  return policy.inventory().variable_spelt(variable.name);
}

bool has_variable(const Policy& policy, std::string_view name) {
  const VariableInfo* variable = find_variable(modern_spelling(name));
  return variable != nullptr && in_release(*variable, policy);
}

const VariableInfo& variable_named(std::string_view name, std::string_view near) {
  const std::string spelling = modern_spelling(name);
  if (const VariableInfo* found = find_variable(spelling)) return *found;
  if (const std::size_t dot = spelling.find('.'); dot != std::string::npos) {
    const VariableInfo* own = find_variable(spelling.substr(dot + 1));
    if (own != nullptr && own->domain == list && own->name.starts_with("replicate_")) return *own;
    if (own != nullptr) not_modelled(fmt::format("{}, an option for one connection or key cache", name), near);
  }
  std::vector<std::string_view> names;
  names.reserve(modelled.size() + OtherVariables::all().by_name().size());
  for (const VariableInfo& variable : modelled) names.push_back(variable.name);
  for (const auto& entry : OtherVariables::all().by_name()) names.push_back(entry.first);
  throw Refusal(fmt::format("unknown variable {}", name), near, suggest(spelling, names));
}

}  // namespace replsim
