#pragma once

#include <cstdint>
#include <string_view>

/// The server errors that the model raises: our name, MySQL's number and its SQLSTATE.
#define REPLSIM_ERROR_CODES(X)                        \
  X(none, 0, "00000")                                 \
  X(database_exists, 1007, "HY000")                   \
  X(cannot_drop_database, 1008, "HY000")              \
  X(key_not_found, 1032, "HY000")                     \
  X(no_database_selected, 1046, "3D000")              \
  X(bad_null, 1048, "23000")                          \
  X(unknown_database, 1049, "42000")                  \
  X(table_exists, 1050, "42S01")                      \
  X(unknown_table, 1051, "42S02")                     \
  X(ambiguous_column, 1052, "23000")                  \
  X(unknown_column, 1054, "42S22")                    \
  X(not_in_group_by, 1055, "42000")                   \
  X(cannot_group_on, 1056, "42000")                   \
  X(name_too_long, 1059, "42000")                     \
  X(duplicate_column, 1060, "42S21")                  \
  X(duplicate_key_name, 1061, "42000")                \
  X(duplicate_entry, 1062, "23000")                   \
  X(wrong_column_specifier, 1063, "42000")            \
  X(parse_error, 1064, "42000")                       \
  X(empty_query, 1065, "42000")                       \
  X(duplicate_alias, 1066, "42000")                   \
  X(invalid_default, 1067, "42000")                   \
  X(multiple_primary_keys, 1068, "42000")             \
  X(key_too_long, 1071, "42000")                      \
  X(key_column_missing, 1072, "42000")                \
  X(column_too_long, 1074, "42000")                   \
  X(wrong_auto_key, 1075, "42000")                    \
  X(wrong_prefix_key, 1089, "HY000")                  \
  X(cannot_drop_all_columns, 1090, "42000")           \
  X(cannot_drop_column_or_key, 1091, "42000")         \
  X(update_table_used, 1093, "HY000")                 \
  X(no_tables_used, 1096, "HY000")                    \
  X(table_locked_for_read, 1099, "HY000")             \
  X(table_not_locked, 1100, "HY000")                  \
  X(blob_cannot_have_default, 1101, "42000")          \
  X(unknown_table_in_delete, 1109, "42S02")           \
  X(column_specified_twice, 1110, "42000")            \
  X(invalid_group_function, 1111, "HY000")            \
  X(row_too_large, 1118, "42000")                     \
  X(wrong_value_count, 1136, "21S01")                 \
  X(cannot_reopen_table, 1137, "HY000")               \
  X(invalid_use_of_null, 1138, "22004")               \
  X(regexp_error, 1139, "42000")                      \
  X(aggregate_without_group_by, 1140, "42000")        \
  X(no_such_table, 1146, "42S02")                     \
  X(engine_lacks_blobs, 1163, "42000")                \
  X(blob_key_without_length, 1170, "42000")           \
  X(nullable_primary_key, 1171, "42000")              \
  X(too_many_rows, 1172, "42000")                     \
  X(no_such_key, 1176, "42000")                       \
  X(locked_or_active_transaction, 1192, "HY000")      \
  X(incomplete_rollback, 1196, "HY000")               \
  X(not_a_replica, 1200, "HY000")                     \
  X(wrong_arguments, 1210, "HY000")                   \
  X(cannot_add_foreign_key, 1215, "HY000")            \
  X(wrong_usage, 1221, "HY000")                       \
  X(different_column_counts, 1222, "21000")           \
  X(session_variable, 1228, "HY000")                  \
  X(global_variable, 1229, "HY000")                   \
  X(wrong_value_for_variable, 1231, "42000")          \
  X(wrong_type_for_variable, 1232, "42000")           \
  X(not_supported_yet, 1235, "42000")                 \
  X(wrong_variable_scope, 1238, "HY000")              \
  X(foreign_key_mismatch, 1239, "42000")              \
  X(operand_columns, 1241, "21000")                   \
  X(subquery_rows, 1242, "21000")                     \
  X(unknown_prepared_statement, 1243, "HY000")        \
  X(collation_mismatch, 1253, "42000")                \
  X(group_concat_cut, 1260, "HY000")                  \
  X(null_to_not_null, 1263, "22004")                  \
  X(out_of_range, 1264, "22003")                      \
  X(data_truncated, 1265, "01000")                    \
  X(illegal_collation_mix, 1267, "HY000")             \
  X(not_updatable, 1288, "HY000")                     \
  X(option_prevents_statement, 1290, "HY000")         \
  X(duplicate_member, 1291, "HY000")                  \
  X(wrong_value, 1292, "22007")                       \
  X(invalid_on_update, 1294, "HY000")                 \
  X(not_preparable, 1295, "HY000")                    \
  X(unknown_time_zone, 1298, "HY000")                 \
  X(routine_exists, 1304, "42000")                    \
  X(does_not_exist, 1305, "42000")                    \
  X(cannot_return_result, 1312, "0A000")              \
  X(wrong_argument_count, 1318, "42000")              \
  X(function_did_not_return, 1321, "2F005")           \
  X(cursor_already_open, 1325, "24000")               \
  X(cursor_not_open, 1326, "24000")                   \
  X(wrong_fetch_count, 1328, "HY000")                 \
  X(no_data, 1329, "02000")                           \
  X(case_not_found, 1339, "20000")                    \
  X(wrong_object, 1347, "HY000")                      \
  X(column_not_updatable, 1348, "HY000")              \
  X(view_selects_temporary, 1352, "HY000")            \
  X(view_column_count, 1353, "HY000")                 \
  X(view_invalid, 1356, "HY000")                      \
  X(trigger_exists, 1359, "HY000")                    \
  X(no_such_trigger, 1360, "HY000")                   \
  X(trigger_on_view_or_temporary, 1361, "HY000")      \
  X(no_default, 1364, "HY000")                        \
  X(division_by_zero, 1365, "22012")                  \
  X(wrong_value_for_column, 1366, "HY000")            \
  X(view_check_failed, 1369, "HY000")                 \
  X(view_multi_update, 1393, "HY000")                 \
  X(view_delete_join, 1395, "HY000")                  \
  X(data_too_long, 1406, "22001")                     \
  X(wrong_value_for_function, 1411, "HY000")          \
  X(table_definition_changed, 1412, "HY000")          \
  X(out_argument_not_variable, 1414, "42000")         \
  X(result_from_substatement, 1415, "0A000")          \
  X(unsafe_routine, 1418, "HY000")                    \
  X(commit_in_substatement, 1422, "HY000")            \
  X(recursive_function, 1424, "HY000")                \
  X(scale_too_big, 1425, "42000")                     \
  X(precision_too_big, 1426, "42000")                 \
  X(scale_above_precision, 1427, "42000")             \
  X(trigger_in_wrong_schema, 1435, "HY000")           \
  X(datetime_overflow, 1441, "22008")                 \
  X(table_used_by_caller, 1442, "HY000")              \
  X(row_is_referenced, 1451, "23000")                 \
  X(no_referenced_row, 1452, "23000")                 \
  X(recursion_limit, 1456, "HY000")                   \
  X(view_recursive, 1462, "HY000")                    \
  X(auto_increment_failed, 1467, "HY000")             \
  X(not_insertable, 1471, "HY000")                    \
  X(wrong_date_literal, 1525, "HY000")                \
  X(event_exists, 1537, "HY000")                      \
  X(no_such_event, 1539, "HY000")                     \
  X(index_needed_by_foreign_key, 1553, "HY000")       \
  X(transaction_in_progress, 1568, "25001")           \
  X(wrong_parameter_count, 1582, "42000")             \
  X(unsafe_statement, 1592, "HY000")                  \
  X(signal_warning, 1642, "01000")                    \
  X(signal_not_found, 1643, "02000")                  \
  X(signal_exception, 1644, "HY000")                  \
  X(resignal_without_handler, 1645, "0K000")          \
  X(statement_format_with_row_engine, 1665, "HY000")  \
  X(row_event_with_statement_format, 1666, "HY000")   \
  X(format_inside_transaction, 1679, "HY000")         \
  X(direct_inside_transaction, 1685, "HY000")         \
  X(value_out_of_range, 1690, "22003")                \
  X(log_bin_inside_transaction, 1694, "HY000")        \
  X(truncate_referenced_table, 1701, "42000")         \
  X(created_temporary_not_rolled_back, 1751, "HY000") \
  X(dropped_temporary_not_rolled_back, 1752, "HY000") \
  X(variable_inside_transaction, 1766, "HY000")       \
  X(gtid_mixed_engines, 1785, "HY000")                \
  X(gtid_create_select, 1786, "HY000")                \
  X(read_only_transaction, 1792, "25006")             \
  X(missing_referenced_index, 1822, "HY000")          \
  X(cannot_open_referenced_table, 1824, "HY000")      \
  X(duplicate_foreign_key_name, 1826, "HY000")        \
  X(column_needed_by_foreign_key, 1828, "HY000")      \
  X(column_needed_by_child, 1829, "HY000")            \
  X(foreign_key_column_not_null, 1830, "HY000")       \
  X(alter_algorithm_not_supported, 1846, "0A000")     \
  X(inconsistent_error, 3002, "HY000")                \
  X(cascade_too_deep, 3008, "HY000")                  \
  X(no_such_referenced_trigger, 3011, "HY000")        \
  X(invalid_logarithm, 3020, "2201E")                 \
  X(order_not_in_distinct, 3065, "HY000")             \
  X(generated_function_not_allowed, 3102, "HY000")    \
  X(value_for_generated_column, 3105, "HY000")        \
  X(generated_column_dependency, 3108, "HY000")       \
  X(invalid_json, 3140, "22032")                      \
  X(invalid_json_argument, 3141, "22032")             \
  X(invalid_json_path, 3143, "42000")                 \
  X(json_used_as_key, 3152, "42000")                  \
  X(json_null_key, 3158, "22032")                     \
  X(gtid_purged_overlap, 3546, "HY000")               \
  X(table_is_referenced, 3730, "HY000")               \
  X(missing_referenced_column, 3734, "HY000")         \
  X(format_with_temporary_tables, 3745, "HY000")      \
  X(format_with_running_applier, 3747, "HY000")       \
  X(gtid_temporary_in_transaction, 3748, "HY000")     \
  X(engine_change_with_foreign_key, 3776, "HY000")    \
  X(incompatible_foreign_key_columns, 3780, "HY000")  \
  X(check_function_not_allowed, 3814, "HY000")        \
  X(check_violated, 3819, "HY000")                    \
  X(no_such_check, 3821, "HY000")                     \
  X(duplicate_check_name, 3822, "HY000")              \
  X(no_such_constraint, 3940, "HY000")                \
  X(column_needed_by_check, 3959, "HY000")            \
  X(missing_referenced_unique_key, 6125, "HY000")     \
  X(source_log_unreadable, 13114, "HY000")            \
  X(receiver_fatal, 13117, "HY000")                   \
  X(replica_conversion_failed, 13146, "HY000")

namespace replsim {

/// SIGNAL can give a condition any number, so a value need not be one of the enumerators.
enum class ErrorCode : std::uint16_t {
#define REPLSIM_ENUMERATOR(name, number, state) name = (number),
  REPLSIM_ERROR_CODES(REPLSIM_ENUMERATOR)
#undef REPLSIM_ENUMERATOR
};

std::string_view sqlstate_of(ErrorCode code);

}  // namespace replsim
