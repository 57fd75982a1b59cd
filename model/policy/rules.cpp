#include "model/policy/rules.hpp"

#include <array>

namespace replsim {
namespace {

using enum Rule;
constexpr std::string_view on_off = "on, off";

constexpr auto rules = std::to_array<RuleInfo>({
    {server_version, "server-version", "a release number", "8.4.2",
     "What VERSION() gives, and which versioned comments are run.", "The release"},
    {defaults, "defaults", "a list of OPTION=VALUE",
     "binlog_format=ROW collation_server=utf8mb4_0900_ai_ci collation_connection=utf8mb4_0900_ai_ci "
     "sql_mode=ONLY_FULL_GROUP_BY,STRICT_TRANS_TABLES,NO_ZERO_IN_DATE,NO_ZERO_DATE,ERROR_FOR_DIVISION_BY_ZERO,NO_"
     "ENGINE_SUBSTITUTION innodb_autoinc_lock_mode=2",
     "The options whose defaults depend on the release.", "The release"},
    {error_numbers, "error-numbers", "a list of NUMBER=NUMBER", "",
     "The errors that a release reports under another number than MySQL 8.4 does.", "The release"},
    {missing_syntax, "missing-syntax", "a list of features", "set-statement,mariadb-comments",
     "The SQL that other releases have and this one does not.", "The release"},
    {missing_functions, "missing-functions", "a list of names", "master_gtid_wait",
     "The built-in functions that other releases have and this one does not.", "The release"},
    {missing_variables, "missing-variables", "a list of names",
     "gtid_domain_id,gtid_seq_no,gtid_strict_mode,gtid_replica_pos,gtid_binlog_pos,gtid_binlog_state,gtid_current_pos,"
     "last_gtid,skip_replication,replicate_events_marked_for_skip",
     "The variables that other releases have and this one does not.", "The release"},
    {range_ends_at_gap, "range-ends-at-gap", on_off, "on",
     "A locking scan of a range of the primary key locks only the gap before the first row beyond it, not that row.",
     "MySQL 8.0.18"},
    {unique_hit_locks_gap, "unique-hit-locks-gap", on_off, "off",
     "Finding a row through a unique secondary index locks the gap before its entry too.", "MariaDB"},
    {next_key_reuses_record_lock, "next-key-reuses-record-lock", on_off, "on",
     "A transaction that holds a row's lock and needs its next-key lock asks only for the gap, and so never queues.",
     "MySQL 8.0.18"},
    {upgrade_passes_waiters, "upgrade-passes-waiters", on_off, "on",
     "A transaction that wants an exclusive lock on a row that it shares goes ahead of those that are waiting for it, "
     "and does not deadlock.",
     "MySQL 8.0.29"},
    {own_rows_need_no_lock, "own-rows-need-no-lock", on_off, "off",
     "A transaction takes no record lock on a row that it has written.", "MariaDB"},
    {undone_insert_locks_gap, "undone-insert-locks-gap", on_off, "on",
     "An insert that is undone by a failed statement or a savepoint leaves a lock on the gap where the row was.",
     "MySQL 8.0"},
    {key_check_locks_gap, "key-check-locks-gap", on_off, "off",
     "The check for a duplicate primary key locks the gap before the row that it finds.", "MySQL 5.7"},
    {victim_from_whole_cycle, "victim-from-whole-cycle", on_off, "on",
     "A deadlock's victim is the lightest transaction in the cycle, and not just the lighter of the newcomer and the "
     "one that waits for it.",
     "MySQL 8.0.18"},
    {instant_alter, "instant-alter", on_off, "on",
     "ALTER TABLE adds, drops and renames columns without rewriting rows, under one exclusive lock.", "MySQL 8.0.12"},
    {mixed_keeps_temporary_tables_out, "mixed-keeps-temporary-tables-out", on_off, "on",
     "Under MIXED, nothing done to a temporary table is logged, and a statement that reads one is logged as rows.",
     "MySQL 8.0"},
    {create_select_is_atomic, "create-select-is-atomic", on_off, "on",
     "Logged as rows, CREATE TABLE ... SELECT into InnoDB is one transaction, and so is allowed with GTIDs.",
     "MySQL 8.0.21"},
    {emptied_memory_table_logs_delete, "emptied-memory-table-logs-delete", on_off, "off",
     "The first use of a MEMORY table after a restart logs a DELETE inside the transaction, not a TRUNCATE ahead of "
     "it.",
     "MySQL 5.7"},
    {flush_relay_logs_is_logged, "flush-relay-logs-is-logged", on_off, "on",
     "FLUSH RELAY LOGS is written to the binary log.", "MySQL"},
    {log_header_bytes, "log-header-bytes", "a number", "158", "The position of the first transaction in a log file.",
     "The release"},
    {domain_gtids, "domain-gtids", on_off, "off",
     "Every group has a GTID of the form domain-server-sequence, and a replica asks for what follows its position in "
     "each domain.",
     "MariaDB 10.0"},
    {tagged_gtids, "tagged-gtids", on_off, "on", "A GTID may have a tag between its UUID and its number.", "MySQL 8.3"},
    {purged_gtids_can_be_added, "purged-gtids-can-be-added", on_off, "on",
     "gtid_purged can be set while gtid_executed is not empty.", "MySQL 8.0"},
    {skip_counter_refused_under_gtids, "skip-counter-refused-under-gtids", on_off, "off",
     "Setting the skip counter fails with 1858 while gtid_mode is ON.", "Until MySQL 8.0.23"},
    {ignore_ids_refused_under_gtids, "ignore-ids-refused-under-gtids", on_off, "on",
     "IGNORE_SERVER_IDS is refused while gtid_mode is ON.", "MySQL 8.4"},
    {server_id_per_session, "server-id-per-session", on_off, "off",
     "A session has a server_id of its own, which its events carry, and which mysqlbinlog's output sets to the "
     "original's.",
     "MariaDB 10.0"},
    {changes_need_both_threads_stopped, "changes-need-both-threads-stopped", on_off, "off",
     "CHANGE MASTER, the skip counter and the filters can be changed only while both receiver and applier are stopped.",
     "MariaDB"},
    {format_fixed_while_applying, "format-fixed-while-applying", on_off, "on",
     "The global binlog_format cannot change while an applier runs.", "MySQL 8.0"},
    {filters_drop_statements_without_database, "filters-drop-statements-without-database", on_off, "off",
     "Any database filter excludes a statement that ran with no current database.", "MariaDB"},
    {log_generation, "log-generation", "a number", "8",
     "A server can follow only one whose generation is no higher than its own.",
     "MySQL 8.0 logs what earlier servers cannot read"},
    {writes_old_row_events, "writes-old-row-events", on_off, "off", "Row events are logged in their first layout.",
     "MariaDB"},
    {reads_old_row_events, "reads-old-row-events", on_off, "off",
     "An applier can read row events from a server that writes the first layout.", "Until MySQL 8.0"},
    {source_vocabulary, "source-vocabulary", on_off, "on",
     "Status output says Source and Replica, not Master and Slave.", "MySQL 8.0.22"},
    {counter_survives_restart, "counter-survives-restart", on_off, "on",
     "InnoDB keeps an AUTO_INCREMENT counter over a restart, instead of starting again after the largest value.",
     "MySQL 8.0, MariaDB 10.2"},
    {unicode_9_collations, "unicode-9-collations", on_off, "on", "The utf8mb4_0900 collations exist.", "MySQL 8.0"},
});

constexpr bool is_in_order() {
  for (std::size_t at = 0; at < rules.size(); ++at) {
    if (rules[at].id != static_cast<Rule>(at)) return false;
  }
  return true;
}
static_assert(is_in_order());

}  // namespace

std::span<const RuleInfo> all_rules() { return rules; }

}  // namespace replsim
