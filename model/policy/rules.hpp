#pragma once

#include "model/policy/policy.hpp"

namespace replsim {

/// rules.cpp explains each.
enum class Rule : std::uint8_t {
  // Identity and defaults
  server_version,
  defaults,
  error_numbers,
  missing_syntax,
  missing_functions,
  missing_variables,
  // Locks
  range_ends_at_gap,
  unique_hit_locks_gap,
  next_key_reuses_record_lock,
  upgrade_passes_waiters,
  own_rows_need_no_lock,
  undone_insert_locks_gap,
  key_check_locks_gap,
  victim_from_whole_cycle,
  instant_alter,
  // Logging
  mixed_keeps_temporary_tables_out,
  create_select_is_atomic,
  emptied_memory_table_logs_delete,
  flush_relay_logs_is_logged,
  log_header_bytes,
  // GTIDs and replicas
  domain_gtids,
  tagged_gtids,
  purged_gtids_can_be_added,
  skip_counter_refused_under_gtids,
  ignore_ids_refused_under_gtids,
  server_id_per_session,
  changes_need_both_threads_stopped,
  format_fixed_while_applying,
  filters_drop_statements_without_database,
  log_generation,
  writes_old_row_events,
  reads_old_row_events,
  source_vocabulary,
  // Storage and SQL
  counter_survives_restart,
  unicode_9_collations,
};

struct RuleInfo {
  Rule id;
  std::string_view name;
  std::string_view values;
  std::string_view usual;  // its value in the default profile
  std::string_view explanation;
  std::string_view origin;
};

/// In the order of the enumeration.
std::span<const RuleInfo> all_rules();

struct RuleValue {
  Rule rule;
  std::string_view value;
};

/// A release, as the rules in which it differs from the default profile.
struct Profile {
  std::string_view name;
  std::span<const RuleValue> differences;
};

std::span<const Profile> all_profiles();

}  // namespace replsim
