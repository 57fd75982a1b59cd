#include <array>

#include "model/policy/rules.hpp"

namespace replsim {
namespace {

using enum Rule;

constexpr auto mysql_5_7 = std::to_array<RuleValue>({
    {server_version, "5.7.20"},
    {defaults,
     "binlog_format=ROW collation_server=latin1_swedish_ci collation_connection=utf8mb4_general_ci "
     "sql_mode=ONLY_FULL_GROUP_BY,STRICT_TRANS_TABLES,NO_ZERO_IN_DATE,NO_ZERO_DATE,ERROR_FOR_DIVISION_BY_ZERO,NO_AUTO_"
     "CREATE_USER,NO_ENGINE_SUBSTITUTION innodb_autoinc_lock_mode=1 default_collation_for_utf8mb4=utf8mb4_general_ci "
     "explicit_defaults_for_timestamp=OFF"},
    {error_numbers,
     "4092=1051 13113=3002 13114=1236 13117=1593 13146=1677 13121=1594 3748=1787 3546=1840 3730=1217 1824=1215 "
     "1822=1215 3734=1215 3780=1215 3745=1559"},
    {missing_syntax,
     "set-statement,mariadb-comments,replace-table,common-tables,for-share,skip-locked,row-alias,intersect,default-"
     "expressions,window-keywords,rename-column,invisible"},
    {missing_functions,
     "master_gtid_wait,source_pos_wait,regexp_like,regexp_instr,regexp_replace,regexp_substr,bin_to_uuid,uuid_to_bin,"
     "is_uuid,json_arrayagg,json_objectagg,json_merge_patch"},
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
    {format_fixed_with_temporary_tables, "off"},
    {drop_temporary_always_logged, "on"},
    {variables_logged_when_named, "on"},
    {rows_found_by_hash, "off"},
    {tagged_gtids, "off"},
    {purged_gtids_can_be_added, "off"},
    {skip_counter_refused_under_gtids, "on"},
    {ignore_ids_refused_under_gtids, "off"},
    {format_fixed_while_applying, "off"},
    {log_generation, "5"},
    {reads_old_row_events, "on"},
    {source_vocabulary, "off"},
    {counter_survives_restart, "off"},
    {unicode_9_collations, "off"},
    {update_moves_counter, "off"},
    {truncate_ends_snapshots, "off"},
    {drop_is_atomic, "off"},
    {missing_database_is_named, "off"},
    {checks_are_enforced, "off"},
    {descending_indexes, "off"},
    {parent_key_must_be_unique, "off"},
    {group_by_sorts, "on"},
    {accepts_no_auto_create_user, "on"},
});

constexpr auto mysql_8_0 = std::to_array<RuleValue>({
    {server_version, "8.0.33"},
    {log_header_bytes, "157"},
    {tagged_gtids, "off"},
    {ignore_ids_refused_under_gtids, "off"},
    {parent_key_must_be_unique, "off"},
});

constexpr auto mariadb_10_11 = std::to_array<RuleValue>({
    {server_version, "10.11.19-MariaDB"},
    {defaults,
     "binlog_format=MIXED collation_server=latin1_swedish_ci collation_connection=utf8mb4_general_ci "
     "sql_mode=STRICT_TRANS_TABLES,ERROR_FOR_DIVISION_BY_ZERO,NO_AUTO_CREATE_USER,NO_ENGINE_SUBSTITUTION "
     "innodb_autoinc_lock_mode=1 default_collation_for_utf8mb4=utf8mb4_general_ci group_concat_max_len=1048576 "
     "lock_wait_timeout=86400 replica_ddl_exec_mode=IDEMPOTENT"},
    {error_numbers,
     "13114=1236 13117=1593 13146=1677 13121=1594 3819=4025 3021=1198 3085=1198 3081=1198 3074=1617 13113=0 3572=1205 "
     "3730=1451 1824=1005 1822=1005 3734=1005 3780=1005 3745=1559 3105=1906"},
    {missing_syntax, "for-share,row-alias,json-arrows,window-keywords"},
    {missing_functions,
     "gtid_subset,gtid_subtract,wait_for_executed_gtid_set,source_pos_wait,regexp_like,bin_to_uuid,uuid_to_bin,is_uuid,"
     "any_value"},
    {missing_variables, "gtid_mode,enforce_gtid_consistency,gtid_next,gtid_executed,gtid_purged,super_read_only"},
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
    {format_fixed_with_temporary_tables, "off"},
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
    {row_events_pass_statement_format, "on"},
    {rows_found_by_hash, "off"},
    {domain_gtids, "on"},
    {tagged_gtids, "off"},
    {ignore_ids_refused_under_gtids, "off"},
    {server_id_per_session, "on"},
    {changes_need_both_threads_stopped, "on"},
    {format_fixed_while_applying, "off"},
    {filters_drop_statements_without_database, "on"},
    {log_generation, "5"},
    {writes_old_row_events, "on"},
    {reads_old_row_events, "on"},
    {base64_never_drops_rows, "on"},
    {source_vocabulary, "off"},
    {unicode_9_collations, "off"},
    {instant_alter_ends_snapshots, "off"},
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
});

constexpr auto profiles = std::to_array<Profile>({
    {"mysql-5.7", mysql_5_7},
    {"mysql-8.0", mysql_8_0},
    {Policy::default_profile, {}},
    {"mariadb-10.11", mariadb_10_11},
});

}  // namespace

std::span<const Profile> all_profiles() { return profiles; }

}  // namespace replsim
