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
  upsert_locks_unique_gaps,
  victim_from_whole_cycle,
  instant_alter,
  // Logging
  mixed_keeps_temporary_tables_out,
  create_select_is_atomic,
  emptied_memory_table_logs_delete,
  flush_relay_logs_is_logged,
  log_header_bytes,
  temporary_tables_pin_format,
  format_fixed_with_temporary_tables,
  drop_temporary_always_logged,
  disconnect_drops_by_engine,
  temporary_rollback_warns,
  create_select_is_one_group,
  existing_create_is_logged,
  mixed_statement_is_one_group,
  rollback_logged_by_format,
  rand_is_safe_in_insert,
  empty_table_ends_statement,
  variables_logged_when_named,
  cascaded_rows_logged_again,
  // GTIDs and replicas
  applier_keeps_groups_whole,
  applier_logs_lost_temporaries,
  row_events_pass_statement_format,
  rows_found_by_hash,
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
  base64_never_drops_rows,
  source_vocabulary,
  // Storage and SQL
  counter_survives_restart,
  unicode_9_collations,
  update_moves_counter,
  truncate_ends_snapshots,
  instant_alter_ends_snapshots,
  drop_is_atomic,
  missing_database_is_named,
  checks_are_enforced,
  single_row_ignore_heeds_checks,
  descending_indexes,
  parent_key_must_be_unique,
  text_can_have_default,
  json_is_text,
  fractions_are_truncated,
  group_by_sorts,
  subquery_may_read_target,
  call_sums_affected_rows,
  accepts_no_auto_create_user,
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
