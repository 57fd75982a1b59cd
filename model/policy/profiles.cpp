#include <algorithm>
#include <array>

#include "model/base/text.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

using enum Rule;
using Standing = Profile::Standing;

constexpr auto mysql_5_7 = std::to_array<RuleValue>({
    {server_version, "5.7.20"},
    {defaults,
     "binlog_format=ROW collation_server=latin1_swedish_ci collation_connection=utf8mb4_general_ci "
     "sql_mode=ONLY_FULL_GROUP_BY,STRICT_TRANS_TABLES,NO_ZERO_IN_DATE,NO_ZERO_DATE,ERROR_FOR_DIVISION_BY_ZERO,NO_AUTO_"
     "CREATE_USER,NO_ENGINE_SUBSTITUTION innodb_autoinc_lock_mode=1 default_collation_for_utf8mb4=utf8mb4_general_ci "
     "explicit_defaults_for_timestamp=OFF log_error_verbosity=3 log_warnings=2 replica_parallel_type=DATABASE "
     "replica_preserve_commit_order=OFF"},
    {error_numbers,
     "4028=1113 4092=1051 13119=1590 13113=3002 13114=1236 13117=1593 13146=1677 13121=1594 3748=1787 3546=1840 "
     "3730=1217 "
     "1824=1215 13120=1597 "
     "1822=1215 3734=1215 3780=1215 3745=1559 1410=1133 3855=1054 4031=2013 3948=1148"},
    {missing_syntax,
     "set-statement,mariadb-comments,replace-table,common-tables,for-share,skip-locked,row-alias,intersect,default-"
     "expressions,window-keywords,rename-column,invisible,execute-expressions,conditional-clauses,replace-objects,"
     "returning,sequences,system-versioning,bare-defaults,windows,functional-indexes,json-table,lateral,ordered-rollup,"
     "conditional-routines,conditional-views,atomic-create"},
    {range_ends_at_gap, "off"},
    {next_key_reuses_record_lock, "off"},
    {upgrade_passes_waiters, "off"},
    {undone_insert_locks_gap, "off"},
    {key_check_locks_gap, "on"},
    {upsert_locks_unique_gaps, "on"},
    {victim_from_whole_cycle, "off"},
    {instant_alter, "off"},
    {mixed_keeps_temporary_tables_out, "off"},
    {create_select_is_atomic, "off"},
    {emptied_memory_table_logs_delete, "on"},
    {log_header_bytes, "154"},
    {temporary_tables_pin_format, "on"},
    {format_fixed_with_temporary_tables, "when-leaving-rows"},
    {drop_temporary_always_logged, "on"},
    {variables_logged_when_named, "on"},
    {rows_found_by_hash, "off"},
    {tagged_gtids, "off"},
    {engine_keeps_gtids, "off"},
    {dependencies_by_writeset, "off"},
    {purged_gtids_can_be_added, "off"},
    {skip_counter_refused_under_gtids, "on"},
    {ignore_ids_refused_under_gtids, "off"},
    {format_fixed_while_applying, "off"},
    {log_generation, "5"},
    {newest_log_read, "5"},
    {reads_old_row_events, "on"},
    {source_vocabulary, "off"},
    {counter_survives_restart, "off"},
    {unicode_9_collations, "off"},
    {update_moves_counter, "off"},
    {truncate_ends_snapshots, "off"},
    {tableless_select_into_finds_a_row, "off"},
    {drop_is_atomic, "off"},
    {missing_database_is_named, "off"},
    {checks_are_enforced, "off"},
    {descending_indexes, "off"},
    {parent_key_must_be_unique, "off"},
    {group_by_sorts, "on"},
    {accepts_no_auto_create_user, "on"},
    {create_select_mixes_engines, "off"},
    {unmapped_update_passes_filters, "off"},
    {inventory, "mysql-5.7"},
    {row_size_check_counts, "fixed"},
    {only_innodb_partitions, "off"},
    {row_format_limits_keys_early, "off"},
    {floats_can_auto_increment, "on"},
    {account_statements_are_atomic, "off"},
    {revoke_needs_the_privilege, "off"},
    {regexp_library, "spencer"},
    {bad_date_constants_fail, "off"},
    {empty_padding_gives_null, "on"},
    {row_events_name_partitions, "off"},
    {unix_time, "32-bit"},
    {address_tests_give_null, "off"},
    {extremes_compare_as_numbers, "on"},
    {emptied_partitions_reset_counter, "on"},
    {column_checks_stay_in_column, "off"},
    {rounded_doubles_have_fixed_scale, "on"},
    {constants_are_folded_by_type, "off"},
    {name_const_keeps_coercibility, "off"},
    {explicit_collations_must_agree, "off"},
    {silent_text_to_number, "string-functions,coalesce,dayname,user-variables"},
    {detached_xa_keeps_metadata_locks, "off"},
    {hash_scan_revisits_rows, "off"},
    {xa_under_filters, "filters-end"},
    {xa_checks, "xid-first"},
    {spatial_checks, "well-formed"},
    {datetimes_use_time_zone, "off"},
    {filtered_databases_keep_gtids, "off"},
    {dictionary, "mysql-5"},
});

constexpr auto mysql_8_0 = std::to_array<RuleValue>({
    {server_version, "8.0.33"},
    {log_header_bytes, "157"},
    {dependencies_by_writeset, "off"},
    {tagged_gtids, "off"},
    {ignore_ids_refused_under_gtids, "off"},
    {parent_key_must_be_unique, "off"},
    {inventory, "mysql-8.0"},
    {floats_can_auto_increment, "on"},
    {revoke_needs_the_privilege, "off"},
    {crash_rewinds_receiver, "on"},
});

constexpr auto mysql_9_6 = std::to_array<RuleValue>({
    {server_version, "9.6.0"},
    {defaults,
     "binlog_format=ROW collation_server=utf8mb4_0900_ai_ci collation_connection=utf8mb4_0900_ai_ci "
     "sql_mode=ONLY_FULL_GROUP_BY,STRICT_TRANS_TABLES,NO_ZERO_IN_DATE,NO_ZERO_DATE,ERROR_FOR_DIVISION_BY_ZERO,NO_"
     "ENGINE_SUBSTITUTION innodb_autoinc_lock_mode=2 gtid_mode=ON enforce_gtid_consistency=ON"},
    {inventory, "mysql-9.6"},
    {inline_references_are_keys, "on"},
    {cascades_are_logged, "on"},
    {missing_syntax,
     "set-statement,mariadb-comments,replace-table,execute-expressions,conditional-clauses,replace-objects,returning,"
     "sequences,system-versioning,bare-defaults"},
});

constexpr auto mariadb_10_11 = std::to_array<RuleValue>({
    {server_version, "10.11.19-MariaDB"},
    {defaults,
     "binlog_format=MIXED collation_server=latin1_swedish_ci collation_connection=utf8mb4_general_ci "
     "sql_mode=STRICT_TRANS_TABLES,ERROR_FOR_DIVISION_BY_ZERO,NO_AUTO_CREATE_USER,NO_ENGINE_SUBSTITUTION "
     "innodb_autoinc_lock_mode=1 default_collation_for_utf8mb4=utf8mb4_general_ci group_concat_max_len=1048576 "
     "lock_wait_timeout=86400 replica_ddl_exec_mode=IDEMPOTENT log_warnings=2 sync_binlog=0 "
     "rpl_semi_sync_source_wait_point=AFTER_COMMIT"},
    {error_numbers,
     "4028=1113 3001=1317 13119=1590 13114=1236 13117=1593 13146=1677 13121=1594 3819=4025 3021=1198 3085=1198 "
     "3081=1198 "
     "3074=1617 13113=0 3572=1205 13120=1597 3118=4151 "
     "3730=1451 1824=1005 1822=1005 3734=1005 3780=1005 3745=1559 3105=1906 1031=1005 1410=1133 1562=1506 3523=1959 "
     "3530=1959 3855=1054 4031=2013 3593=4015 3665=4176 3666=4178 1687=1210 3948=4166"},
    {missing_syntax,
     "for-share,row-alias,json-arrows,functional-indexes,lateral,ordered-rollup,convert-xid,atomic-create"},
    {range_ends_at_gap, "off"},
    {unique_hit_locks_gap, "on"},
    {upgrade_passes_waiters, "off"},
    {own_rows_need_no_lock, "on"},
    {undone_insert_locks_gap, "off"},
    {mixed_keeps_temporary_tables_out, "off"},
    {create_select_is_atomic, "off"},
    {flush_relay_logs_is_logged, "off"},
    {log_header_bytes, "325"},
    {temporary_tables_pin_format, "on"},
    {format_fixed_with_temporary_tables, "when-leaving-rows"},
    {disconnect_drops_by_engine, "off"},
    {temporary_rollback_warns, "off"},
    {create_select_is_one_group, "on"},
    {existing_create_is_logged, "off"},
    {mixed_statement_is_one_group, "on"},
    {rollback_logged_by_format, "on"},
    {rand_is_safe_in_insert, "on"},
    {empty_table_ends_statement, "on"},
    {variables_logged_when_named, "on"},
    {cascaded_rows_logged_again, "off"},
    {applier_keeps_groups_whole, "on"},
    {applier_logs_lost_temporaries, "off"},
    {replayed_restart_drops_temporaries, "off"},
    {row_events_pass_statement_format, "on"},
    {rows_found_by_hash, "off"},
    {domain_gtids, "on"},
    {dependencies_by_writeset, "off"},
    {engine_keeps_gtids, "off"},
    {tagged_gtids, "off"},
    {ignore_ids_refused_under_gtids, "off"},
    {server_id_per_session, "on"},
    {changes_need_both_threads_stopped, "on"},
    {format_fixed_while_applying, "off"},
    {filters_drop_statements_without_database, "on"},
    {log_generation, "5"},
    {newest_log_read, "5"},
    {writes_old_row_events, "on"},
    {reads_old_row_events, "on"},
    {base64_never_drops_rows, "on"},
    {killed_sleep_returns, "off"},
    {source_vocabulary, "off"},
    {unicode_9_collations, "off"},
    {instant_alter_ends_snapshots, "off"},
    {temporary_tables_reopen, "on"},
    {rename_takes_temporary_tables, "on"},
    {full_counter_is_engine_error, "on"},
    {tableless_select_into_finds_a_row, "off"},
    {multi_update_sees_first_table, "off"},
    {trigger_sees_null_auto_value, "on"},
    {extra_columns_get_the_time, "off"},
    {drop_is_atomic, "off"},
    {missing_database_is_named, "off"},
    {single_row_ignore_heeds_checks, "on"},
    {parent_key_must_be_unique, "off"},
    {text_can_have_default, "on"},
    {json_is_text, "on"},
    {fractions_are_truncated, "on"},
    {group_by_sorts, "on"},
    {subquery_may_read_target, "on"},
    {call_sums_affected_rows, "on"},
    {accepts_no_auto_create_user, "on"},
    {existing_database_counts, "off"},
    {locked_tables_are_mapped, "off"},
    {multi_update_placed_by_changes, "on"},
    {create_select_mixes_engines, "off"},
    {unmapped_update_passes_filters, "off"},
    {begin_keeps_isolation, "off"},
    {duplicate_counts_as_change, "off"},
    {other_error_is_reported, "on"},
    {inventory, "mariadb-10.11"},
    {empty_tables_are_filled_in_bulk, "on"},
    {row_size_check_counts, "all"},
    {heap_blocks_are_powers_of_two, "on"},
    {moved_partition_rows_are_affected, "on"},
    {only_innodb_partitions, "off"},
    {long_keys_are_accepted, "on"},
    {row_format_limits_keys_early, "off"},
    {clock_defaults_take_column_digits, "on"},
    {floats_can_auto_increment, "on"},
    {volatile_defaults_cannot_be_added, "off"},
    {volatile_default_marks_table, "on"},
    {interleaved_auto_increment_is_unsafe, "on"},
    {upsert_counts_only_filled_keys, "on"},
    {table_filters_ignore_case, "on"},
    {databases_pass_both_filters, "on"},
    {ddl_exist_errors_can_be_skipped, "off"},
    {account_statements_are_atomic, "off"},
    {accounts_logged_with_plugin, "off"},
    {revoke_needs_the_privilege, "off"},
    {regexp_library, "pcre"},
    {bad_date_constants_fail, "off"},
    {functions_warn_of_bad_arguments, "off"},
    {empty_padding_gives_null, "on"},
    {conversions_take_replica_sign, "on"},
    {row_events_name_partitions, "off"},
    {unix_time, "32-bit-or-null"},
    {address_tests_give_null, "off"},
    {extremes_compare_as_numbers, "on"},
    {case_keeps_scale, "off"},
    {hex_strings_are_text, "on"},
    {blank_is_no_number, "on"},
    {temporal_columns_convert, "on"},
    {row_events_heed_checks, "off"},
    {extra_columns_are_compared, "on"},
    {insert_delayed, "on"},
    {unwarned_unsafe_reasons, "insert-delayed"},
    {emptied_partitions_reset_counter, "on"},
    {missing_partition_is_engine_error, "off"},
    {column_checks_stay_in_column, "off"},
    {computed_columns_get_defaults, "off"},
    {zero_limit_is_safe, "on"},
    {rounded_doubles_have_fixed_scale, "on"},
    {variance_has_fixed_scale, "on"},
    {changes_propagate_equalities, "off"},
    {constants_are_folded_by_type, "off"},
    {key_partitions_hash_dates_as_text, "off"},
    {replicas_are_known_by_uuid, "off"},
    {unnamed_channel_means_all, "off"},
    {reset_needs_binary_log, "on"},
    {workers_follow_logical_clock, "off"},
    {temporal_variables_keep_their_type, "on"},
    {name_const_keeps_coercibility, "off"},
    {explicit_collations_must_agree, "off"},
    {longest_user_name, "128"},
    {silent_text_to_number, "user-variables"},
    {unknown_unsafe_reasons, "xa"},
    {xa_one_phase_is_logged_as_xa, "off"},
    {xa_is_logged_without_events, "on"},
    {alter_logs_insert_id, "on"},
    {xa_prepare_frees_read_locks, "on"},
    {detached_xa_keeps_metadata_locks, "off"},
    {xa_under_filters, "filters-commit"},
    {xa_checks, "autocommit-first"},
    {windows_sort_in_turn, "off"},
    {ranking_needs_order, "on"},
    {window_ratios_have_fixed_scale, "on"},
    {spatial_checks, "none"},
    {inline_references_are_keys, "on"},
    {datetimes_use_time_zone, "off"},
    {json_table_is_unsafe, "on"},
    {dictionary, "mariadb"},
    {generated_values_are_ignored, "on"},
    {database_filters_are_folded, "off"},
    {loaded_file_is_cached_by_table, "off"},
});

constexpr auto mysql_5_1_41 = std::to_array<RuleValue>({
    {server_version, "5.1.41"},
    {defaults,
     "binlog_format=STATEMENT collation_server=latin1_swedish_ci collation_connection=utf8mb3_general_ci "
     "innodb_autoinc_lock_mode=1 default_collation_for_utf8mb4=utf8mb4_general_ci explicit_defaults_for_timestamp=OFF "
     "default_storage_engine=MyISAM default_tmp_storage_engine=MyISAM sync_binlog=0"},
    {error_numbers,
     "4028=1113 4092=1051 3001=1317 13119=1590 13113=0 13114=1236 13117=1593 13146=1535 13121=1594 3730=1217 1824=1005 "
     "1822=1005 "
     "3734=1005 3780=1005 3745=1559 1662=1598 1665=1598 3021=1198 3085=1198 3081=1198 1410=1133 3855=1054 4031=2013"},
    {missing_variables,
     "rpl_semi_sync_source_enabled,rpl_semi_sync_replica_enabled,gtid_mode,enforce_gtid_consistency,gtid_next,gtid_"
     "executed,gtid_purged,super_read_only,log_error_verbosity,log_statements_unsafe_for_binlog,binlog_direct_non_"
     "transactional_updates,binlog_row_image,binlog_stmt_cache_size,max_binlog_stmt_cache_size,replica_type_"
     "conversions"},
    {missing_functions,
     "from_base64,inet6_aton,inet6_ntoa,json_array,json_extract,json_object,random_bytes,sha2,to_base64,to_seconds"},
    {tables_held_until_commit, "off"},
    {flush_relay_logs_is_logged, "off"},
    {log_header_bytes, "106"},
    {drop_temporary_always_logged, "off"},
    {temporary_rollback_warns, "off"},
    {create_select_is_one_group, "on"},
    {rollback_logged_by_format, "on"},
    {gtid_events, "off"},
    {user_variables_carry_own_id, "on"},
    {format_fixed_with_temporary_tables, "under-row"},
    {logging_fixed_in_transaction, "off"},
    {drop_logged_as_written, "on"},
    {truncate_deletes_rows, "on"},
    {truncate_temporary_always_logged, "on"},
    {insert_delayed, "on"},
    {single_transaction_cache, "on"},
    {unknown_unsafe_reasons,
     "skip-locked,insert-ignore-select,insert-select-update,replace-select,update-ignore,upsert-on-several-keys,auto-"
     "increment-from-select,auto-increment-not-first,volatile-default,mixed-engines,nontransactional-after-"
     "transactional,xa"},
    {unwarned_unsafe_reasons, "auto-increment-in-substatement,insert-delayed"},
    {functions_thought_safe,
     "rand,version,sleep,sysdate,get_lock,release_lock,is_used_lock,is_free_lock,master_pos_wait"},
    {only_own_limit_is_unsafe, "on"},
    {applier_logs_lost_temporaries, "off"},
    {row_events_pass_statement_format, "on"},
    {changes_need_both_threads_stopped, "on"},
    {log_generation, "4"},
    {newest_log_read, "4"},
    {writes_old_row_events, "on"},
    {changes_propagate_equalities, "off"},
    {workers_follow_logical_clock, "off"},
    {longest_user_name, "16"},
    {loaded_file_is_cached_by_table, "off"},
});

constexpr auto mysql_5_1_40 = std::to_array<RuleValue>({
    {server_version, "5.1.40"},
    {flush_early_failed_mixed_rows, "off"},
    {flush_early_nontrans_rows, "off"},
    {binlog_statement_keeps_server_id, "off"},
});

constexpr auto mysql_5_1_37 = std::to_array<RuleValue>({
    {server_version, "5.1.37"},
    {drop_temporary_not_logged_in_row, "off"},
    {mixed_logs_temporary_drops, "on-disconnect"},
    {mixed_statement_uses_cache, "off"},
    {failed_statement_keeps_transaction, "off"},
    {flush_early_failed_mixed_rows, "on"},
    {nested_auto_increment_is_unsafe, "off"},
    {unsafe_log_obeys_log_warnings, "off"},
    {applier_undoes_expected_error, "off"},
    {mysqlbinlog_spares_transaction_ends, "off"},
});

constexpr auto mysql_5_1_30 = std::to_array<RuleValue>({
    {server_version, "5.1.30"},
    {cache_overflow, "corrupt"},
    {mixed_logs_temporary_drops, "never"},
    {truncate_is_always_a_statement, "off"},
    {create_procedure_keeps_sql_mode, "off"},
    {first_mixed_statement_waits_for_commit, "off"},
    {failed_statement_rows_discarded, "off"},
    {every_write_enlists_log, "off"},
    {flush_early_nontrans_rows, "on"},
    {applied_rows_count_as_changes, "off"},
    {functions_thought_safe,
     "rand,version,sleep,sysdate,get_lock,release_lock,is_used_lock,is_free_lock,master_pos_wait,load_file"},
    {unsafe_silent_when_log_bin_off, "off"},
    {unsafe_silent_when_filtered, "off"},
    {unsafe_never_becomes_error, "off"},
    {filters_spare_transaction_ends, "off"},
    {mysqlbinlog_database_filters_rows, "off"},
    {temp_like_and_truncate_are_thread_specific, "off"},
    {incident_stops_replay, "off"},
});

constexpr auto mysql_5_0 = std::to_array<RuleValue>({
    {server_version, "5.0.67"},
    {missing_variables,
     "binlog_format,replica_exec_mode,innodb_autoinc_lock_mode,event_scheduler,rpl_semi_sync_source_enabled,rpl_semi_"
     "sync_replica_enabled,gtid_mode,enforce_gtid_consistency,gtid_next,gtid_executed,gtid_purged,super_read_only,log_"
     "error_verbosity,log_statements_unsafe_for_binlog,binlog_direct_non_transactional_updates,binlog_row_image,binlog_"
     "stmt_cache_size,max_binlog_stmt_cache_size,replica_type_conversions"},
    {log_header_bytes, "98"},
    {row_logging, "off"},
    {first_mixed_statement_waits_for_commit, "on"},
    {failed_statement_keeps_transaction, "on"},
    {flush_early_nontrans_rows, "off"},
    {reads_old_row_events, "off"},
});

constexpr Profile::OptionFiles old_option_files{.takes_abbreviations = true};
constexpr Profile::OptionFiles mariadb_option_files{"mysqld server mariadb mariadbd client-server galera", true, true};

constexpr auto profiles = std::to_array<Profile>({
    {"mysql-5.0", "mysql-5.1.30", mysql_5_0, Standing::unverified, old_option_files},
    {"mysql-5.1.30", "mysql-5.1.37", mysql_5_1_30, Standing::historical, old_option_files},
    {"mysql-5.1.37", "mysql-5.1.40", mysql_5_1_37, Standing::historical, old_option_files},
    {"mysql-5.1.40", "mysql-5.1.41", mysql_5_1_40, Standing::historical, old_option_files},
    {"mysql-5.1.41", "mysql-5.7", mysql_5_1_41, Standing::historical, old_option_files},
    {"mysql-5.7", Policy::default_profile, mysql_5_7},
    {"mysql-8.0", Policy::default_profile, mysql_8_0},
    {Policy::default_profile},
    {"mysql-9.6", Policy::default_profile, mysql_9_6},
    {"mariadb-10.11", Policy::default_profile, mariadb_10_11, Standing::current, mariadb_option_files},
});

}  // namespace

std::span<const Profile> all_profiles() { return profiles; }

const Profile* find_profile(std::string_view name) {
  const auto* found = std::ranges::find_if(profiles, [name](const Profile& one) { return same_word(one.name, name); });
  return found == profiles.end() ? nullptr : found;
}

}  // namespace replsim
