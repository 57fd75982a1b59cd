#pragma once

#include <optional>

#include "model/policy/policy.hpp"

namespace replsim {

/// rules.cpp explains each.
enum class Rule : std::uint8_t {
  // Identity and defaults
  server_version,
  inventory,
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
  tables_held_until_commit,
  begin_keeps_isolation,
  xa_prepare_frees_read_locks,
  detached_xa_keeps_metadata_locks,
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
  duplicate_counts_as_change,
  create_select_is_one_group,
  create_select_mixes_engines,
  existing_create_is_logged,
  mixed_statement_is_one_group,
  multi_update_placed_by_changes,
  locked_tables_are_mapped,
  rollback_logged_by_format,
  rand_is_safe_in_insert,
  empty_table_ends_statement,
  constants_are_folded_by_type,
  changes_propagate_equalities,
  variables_logged_when_named,
  cascaded_rows_logged_again,
  row_logging,
  gtid_events,
  user_variables_carry_own_id,
  logging_fixed_in_transaction,
  cache_overflow,
  drop_logged_as_written,
  drop_temporary_not_logged_in_row,
  mixed_logs_temporary_drops,
  truncate_deletes_rows,
  truncate_is_always_a_statement,
  truncate_temporary_always_logged,
  create_procedure_keeps_sql_mode,
  blackhole_accepts_row_events,
  insert_delayed,
  skip_replication_not_per_statement,
  accounts_logged_with_plugin,
  xa_one_phase_is_logged_as_xa,
  xa_is_logged_without_events,
  alter_logs_insert_id,
  loaded_file_is_cached_by_table,
  // The single cache
  single_transaction_cache,
  first_mixed_statement_waits_for_commit,
  failed_statement_rows_discarded,
  every_write_enlists_log,
  mixed_statement_uses_cache,
  failed_statement_keeps_transaction,
  flush_early_failed_mixed_rows,
  flush_early_nontrans_rows,
  applied_rows_count_as_changes,
  // Unsafe statements
  unknown_unsafe_reasons,
  unwarned_unsafe_reasons,
  functions_thought_safe,
  only_own_limit_is_unsafe,
  nested_auto_increment_is_unsafe,
  ordered_limit_is_safe,
  zero_limit_is_safe,
  unsafe_silent_when_log_bin_off,
  unsafe_silent_when_filtered,
  unsafe_never_becomes_error,
  unsafe_log_obeys_log_warnings,
  error_log_omits_reasons,
  upsert_counts_only_filled_keys,
  interleaved_auto_increment_is_unsafe,
  volatile_default_marks_table,
  volatile_defaults_cannot_be_added,
  // GTIDs and replicas
  applier_keeps_groups_whole,
  applier_logs_lost_temporaries,
  row_events_pass_statement_format,
  rows_found_by_hash,
  hash_scan_revisits_rows,
  domain_gtids,
  workers_follow_logical_clock,
  reset_needs_binary_log,
  unnamed_channel_means_all,
  replicas_are_known_by_uuid,
  tagged_gtids,
  engine_keeps_gtids,
  dependencies_by_writeset,
  purged_gtids_can_be_added,
  skip_counter_refused_under_gtids,
  ignore_ids_refused_under_gtids,
  server_id_per_session,
  changes_need_both_threads_stopped,
  format_fixed_while_applying,
  filters_drop_statements_without_database,
  unmapped_update_passes_filters,
  log_generation,
  newest_log_read,
  writes_old_row_events,
  reads_old_row_events,
  base64_never_drops_rows,
  source_vocabulary,
  killed_sleep_returns,
  applier_undoes_expected_error,
  other_error_is_reported,
  filters_spare_transaction_ends,
  ddl_exist_errors_can_be_skipped,
  databases_pass_both_filters,
  table_filters_ignore_case,
  xa_under_filters,
  // Replay
  mysqlbinlog_spares_transaction_ends,
  mysqlbinlog_database_filters_rows,
  temp_like_and_truncate_are_thread_specific,
  incident_stops_replay,
  binlog_statement_keeps_server_id,
  replayed_restart_drops_temporaries,
  no_format_description_for_5_0_logs,
  // Storage and SQL
  counter_survives_restart,
  unicode_9_collations,
  update_moves_counter,
  truncate_ends_snapshots,
  instant_alter_ends_snapshots,
  drop_is_atomic,
  extra_columns_get_the_time,
  trigger_sees_null_auto_value,
  multi_update_sees_first_table,
  tableless_select_into_finds_a_row,
  full_counter_is_engine_error,
  rename_takes_temporary_tables,
  temporary_tables_reopen,
  missing_database_is_named,
  checks_are_enforced,
  computed_columns_get_defaults,
  column_checks_stay_in_column,
  single_row_ignore_heeds_checks,
  descending_indexes,
  parent_key_must_be_unique,
  text_can_have_default,
  json_is_text,
  blank_is_no_number,
  hex_strings_are_text,
  case_keeps_scale,
  extremes_compare_as_numbers,
  address_tests_give_null,
  unix_time,
  conversions_take_replica_sign,
  crash_rewinds_receiver,
  extra_columns_are_compared,
  row_events_heed_checks,
  temporal_columns_convert,
  empty_padding_gives_null,
  functions_warn_of_bad_arguments,
  bad_date_constants_fail,
  regexp_library,
  fractions_are_truncated,
  group_by_sorts,
  subquery_may_read_target,
  call_sums_affected_rows,
  revoke_needs_the_privilege,
  account_statements_are_atomic,
  floats_can_auto_increment,
  clock_defaults_take_column_digits,
  row_format_limits_keys_early,
  long_keys_are_accepted,
  only_innodb_partitions,
  missing_partition_is_engine_error,
  emptied_partitions_reset_counter,
  row_events_name_partitions,
  key_partitions_hash_dates_as_text,
  moved_partition_rows_are_affected,
  heap_blocks_are_powers_of_two,
  row_size_check_counts,
  empty_tables_are_filled_in_bulk,
  existing_database_counts,
  accepts_no_auto_create_user,
  longest_user_name,
  silent_text_to_number,
  explicit_collations_must_agree,
  name_const_keeps_coercibility,
  temporal_variables_keep_their_type,
  variance_has_fixed_scale,
  rounded_doubles_have_fixed_scale,
  xa_checks,
  windows_sort_in_turn,
  ranking_needs_order,
  window_ratios_have_fixed_scale,
  spatial_checks,
  inline_references_are_keys,
  cascades_are_logged,
  datetimes_use_time_zone,
  filtered_databases_keep_gtids,
  json_table_is_unsafe,
  generated_values_are_ignored,
  database_filters_are_folded,
  dictionary,
};

struct RuleInfo {
  Rule id;
  std::string_view name;
  std::string_view values;
  std::string_view usual;  // its value in the default profile
  std::string_view explanation;
  std::string_view origin;
  std::optional<Rule> needs;  // it has no effect unless that rule is on

  /// Its values, if it takes one of a few words.
  std::vector<std::string_view> choices() const;
  bool is_list() const { return values.starts_with("a list"); }
  /// Of a list's items. An option's value may have commas of its own.
  char separator() const { return values.find('=') == std::string_view::npos ? ',' : ' '; }
};

/// In the order of the enumeration.
std::span<const RuleInfo> all_rules();
inline const RuleInfo& info_of(Rule rule) { return all_rules()[static_cast<std::size_t>(rule)]; }

struct RuleValue {
  Rule rule;
  std::string_view value;
};

/// A release, as the rules in which it differs from another.
struct Profile {
  enum class Standing : std::uint8_t {
    current,     // held against servers that can still be installed
    historical,  // held against recordings of its logging alone
    unverified,
  };
  std::string_view name;
  std::string_view base;  // none for the default profile
  std::span<const RuleValue> differences;
  Standing standing = Standing::current;
  /// How its server reads a my.cnf.
  struct OptionFiles {
    std::string_view groups = "mysqld server";
    bool takes_abbreviations = false;  // any start of an option's name that no other has
    bool ignores_case = false;
  } option_files;
};

/// Oldest first.
std::span<const Profile> all_profiles();
const Profile* find_profile(std::string_view name);

}  // namespace replsim
