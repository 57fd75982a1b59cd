#include "model/policy/rules.hpp"

#include <array>

#include "model/base/text.hpp"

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
    {error_numbers, "error-numbers", "a list of NUMBER=NUMBER", "3017=3085 4092=1051",
     "The errors that a release reports under another number than the model raises.", "The release"},
    {missing_syntax, "missing-syntax", "a list of features",
     "set-statement,mariadb-comments,replace-table,execute-expressions",
     "The SQL that other releases have and this one does not.", "The release"},
    {missing_functions, "missing-functions", "a list of names", "master_gtid_wait",
     "The built-in functions that other releases have and this one does not.", "The release"},
    {missing_variables, "missing-variables", "a list of names",
     "gtid_domain_id,gtid_ignore_duplicates,gtid_seq_no,gtid_strict_mode,gtid_replica_pos,gtid_binlog_pos,gtid_binlog_"
     "state,gtid_current_pos,"
     "last_gtid,replica_ddl_exec_mode,skip_replication,replicate_events_marked_for_skip,log_warnings",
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
    {upsert_locks_unique_gaps, "upsert-locks-unique-gaps", on_off, "off",
     "REPLACE and ON DUPLICATE KEY UPDATE lock their place in every unique index, even after one has shown a "
     "duplicate.",
     "Until MySQL 5.7.26"},
    {victim_from_whole_cycle, "victim-from-whole-cycle", on_off, "on",
     "A deadlock's victim is the lightest transaction in the cycle, and not just the lighter of the newcomer and the "
     "one that waits for it.",
     "MySQL 8.0.18"},
    {instant_alter, "instant-alter", on_off, "on",
     "ALTER TABLE adds, drops and renames columns without rewriting rows, under one exclusive lock.", "MySQL 8.0.12"},
    {tables_held_until_commit, "tables-held-until-commit", on_off, "on",
     "A transaction keeps others from redefining any table that it has used. Otherwise only InnoDB tables that it has "
     "written are held.",
     "MySQL 5.5.3"},
    {begin_keeps_isolation, "begin-keeps-isolation", on_off, "on",
     "A BEGIN that ends a transaction starts the next at the same isolation level, though the session has been given "
     "another.",
     "MySQL"},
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
    {temporary_tables_pin_format, "temporary-tables-pin-format", on_off, "off",
     "While a session has temporary tables, it goes on logging as it last did. Once MIXED has chosen rows, it stays "
     "with them.",
     "Until MySQL 8.0"},
    {format_fixed_with_temporary_tables, "format-fixed-with-temporary-tables", "always, when-leaving-rows, under-row",
     "always",
     "When a session with temporary tables cannot set binlog_format: at all, from logging rows to STATEMENT, or while "
     "it is ROW.",
     "MySQL 8.0.13 always, 5.1 under ROW"},
    {drop_temporary_always_logged, "drop-temporary-always-logged", on_off, "off",
     "DROP TEMPORARY TABLE IF EXISTS is logged in every format, whether or not the table's creation was.",
     "Until MySQL 5.7.25"},
    {disconnect_drops_by_engine, "disconnect-drops-by-engine", on_off, "on",
     "The temporary tables of a closed connection are dropped in the log by two statements, one for each kind of "
     "engine.",
     "MySQL"},
    {temporary_rollback_warns, "temporary-rollback-warns", on_off, "on",
     "A rollback warns with 1751 or 1752 that it cannot undo the creation or drop of a temporary table. Otherwise only "
     "ROLLBACK TO warns, with 1196.",
     "MySQL"},
    {duplicate_counts_as_change, "duplicate-counts-as-change", on_off, "on",
     "A duplicate key that INSERT ignores or updates counts as a change to a non-transactional table, even if the row "
     "stays as it was.",
     "MySQL"},
    {create_select_is_one_group, "create-select-is-one-group", on_off, "off",
     "Logged as rows, CREATE TABLE ... SELECT is one group in any engine, though a replica cannot roll it back.",
     "MariaDB"},
    {create_select_mixes_engines, "create-select-mixes-engines", on_off, "on",
     "CREATE TABLE ... SELECT is unsafe, like any other statement, where it reads one kind of table and writes the "
     "other.",
     "MySQL 8.0"},
    {existing_create_is_logged, "existing-create-is-logged", on_off, "on",
     "CREATE TABLE IF NOT EXISTS is logged even if the table was there, as it always is for a temporary one.", "MySQL"},
    {mixed_statement_is_one_group, "mixed-statement-is-one-group", on_off, "off",
     "Under autocommit, the rows that a statement writes to both kinds of table are logged as one group, the "
     "non-transactional ones first.",
     "MariaDB"},
    {multi_update_placed_by_changes, "multi-update-placed-by-changes", on_off, "off",
     "An UPDATE of several tables counts as transactional only if it changed a transactional row. One that matched "
     "nothing is logged at once, even if its transaction rolls back.",
     "MariaDB"},
    {locked_tables_are_mapped, "locked-tables-are-mapped", on_off, "on",
     "A statement that logs rows puts a table map in the cache of every table that it could write. A cache with "
     "nothing else in it is logged as an empty group, with a GTID of its own.",
     "MySQL"},
    {rollback_logged_by_format, "rollback-logged-by-format", on_off, "off",
     "A rollback is logged if the transaction changed a non-transactional table under STATEMENT, and ROLLBACK TO if it "
     "did in any format. Otherwise each is logged only if the cache holds such a change.",
     "MariaDB"},
    {rand_is_safe_in_insert, "rand-is-safe-in-insert", on_off, "off",
     "RAND() does not make an INSERT of listed values unsafe.", "MariaDB"},
    {empty_table_ends_statement, "empty-table-ends-statement", on_off, "off",
     "An UPDATE or DELETE that searches an index of an empty non-transactional table ends before it is logged.",
     "MariaDB"},
    {variables_logged_when_named, "variables-logged-when-named", on_off, "off",
     "A user variable is logged with a statement that names it, even if no row makes it be read.", "Until MySQL 8.0"},
    {cascaded_rows_logged_again, "cascaded-rows-logged-again", on_off, "on",
     "A DELETE from several tables logs the child rows that its own cascade has removed, which stops a replica with "
     "1032.",
     "MySQL"},
    {row_logging, "row-logging", on_off, "on",
     "Rows can be logged, and the BINLOG statement exists. Otherwise every format is STATEMENT.", "MySQL 5.1.5"},
    {gtid_events, "gtid-events", on_off, "on", "Every group opens with a GTID event, if only an anonymous one.",
     "MySQL 5.7.6"},
    {user_variables_carry_own_id, "user-variables-carry-own-id", on_off, "off",
     "A replica logs the User_var events of a statement under its own server_id, and the statement under the "
     "original's.",
     "MySQL 5.1"},
    {logging_fixed_in_transaction, "logging-fixed-in-transaction", on_off, "on",
     "binlog_format and sql_log_bin cannot be set inside a transaction.", "MySQL 5.5"},
    {cache_overflow, "cache-overflow", "incident, silent, corrupt", "incident",
     "What a statement leaves in the log when it overflows its cache and cannot be undone: an incident event that "
     "stops replicas, nothing, or damage that is not modelled.",
     "MySQL 5.1.37"},
    {drop_logged_as_written, "drop-logged-as-written", on_off, "off",
     "DROP TABLE is logged as one statement, and not as one for each kind of table.", "Until MySQL 5.5"},
    {drop_temporary_not_logged_in_row, "drop-temporary-not-logged-in-row", on_off, "on",
     "While rows are logged, DROP TEMPORARY TABLE is left out even if it names a table that is missing.",
     "Bug#46572, MySQL 5.1.40"},
    {mixed_logs_temporary_drops, "mixed-logs-temporary-drops", "never, on-disconnect, always", "always",
     "Whether the end of a temporary table is logged once MIXED has turned to rows.",
     "MySQL 5.1.37 on disconnect, 5.1.40 always", drop_logged_as_written},
    {truncate_deletes_rows, "truncate-deletes-rows", on_off, "off",
     "InnoDB runs TRUNCATE as a DELETE, which STATEMENT refuses under READ COMMITTED.", "Bug#42643, until MySQL 5.5"},
    {truncate_is_always_a_statement, "truncate-is-always-a-statement", on_off, "on",
     "TRUNCATE is logged as a statement in every format. Otherwise InnoDB's is logged like a DELETE, and MIXED under "
     "READ COMMITTED logs nothing.",
     "Bug#36763, MySQL 5.1.32"},
    {truncate_temporary_always_logged, "truncate-temporary-always-logged", on_off, "off",
     "TRUNCATE of a temporary table is logged even while rows are, though the replica has no such table.", "MySQL 5.1"},
    {create_procedure_keeps_sql_mode, "create-procedure-keeps-sql-mode", on_off, "on",
     "CREATE PROCEDURE is logged with the session's sql_mode, and not an empty one.", "Bug#39526, MySQL 5.1.33"},
    {blackhole_accepts_row_events, "blackhole-accepts-row-events", on_off, "on",
     "BLACKHOLE can log rows, and pretends to an applier that it finds those to be changed.",
     "Bug#38360, MySQL 5.1.29"},
    {insert_delayed, "insert-delayed", on_off, "off",
     "INSERT DELAYED hands its rows to a thread of its own, which MIXED logs as rows, and InnoDB refuses it. Otherwise "
     "DELAYED means nothing.",
     "Until MySQL 5.7"},
    {skip_replication_not_per_statement, "skip-replication-not-per-statement", on_off, "on",
     "SET STATEMENT refuses skip_replication with 1971. Otherwise it marks the statement but not its BEGIN, and a "
     "replay fails with 1929.",
     "MDEV-6957"},
    {single_transaction_cache, "single-transaction-cache", on_off, "off",
     "A session has one cache, for rows of any engine and for whatever follows them. Otherwise non-transactional work "
     "has a cache of its own, which is written when each statement ends.",
     "Until WL#2687, MySQL 5.5.3"},
    {first_mixed_statement_waits_for_commit, "first-mixed-statement-waits-for-commit", on_off, "on",
     "A transaction's first cached statement stays in the cache if it changed both kinds of table. Otherwise it is "
     "logged at once as committed.",
     "Bug#40116, MySQL 5.1.31", single_transaction_cache},
    {failed_statement_rows_discarded, "failed-statement-rows-discarded", on_off, "on",
     "Each statement marks its own start in the cache, so a failed one is cut off. Otherwise only the first does, and "
     "the rows of later failures are logged.",
     "Bug#40221, MySQL 5.1.31", single_transaction_cache},
    {every_write_enlists_log, "every-write-enlists-log", on_off, "on",
     "The cache is looked at after any statement that wrote to it. Otherwise only after one that found it empty, or "
     "began with transactional rows.",
     "Bug#43929, MySQL 5.1.37", single_transaction_cache},
    {mixed_statement_uses_cache, "mixed-statement-uses-cache", on_off, "on",
     "A statement is cached if it wrote to any transactional table, through a trigger too. Otherwise its own target "
     "decides.",
     "Bug#28976, MySQL 5.1.39", single_transaction_cache},
    {failed_statement_keeps_transaction, "failed-statement-keeps-transaction", on_off, "on",
     "A failed statement that changed a non-transactional table stays in the cache. Otherwise the whole cache is "
     "logged at once as rolled back, though the transaction goes on.",
     "Bug#46129, MySQL 5.1.38", single_transaction_cache},
    {flush_early_failed_mixed_rows, "flush-early-failed-mixed-rows", on_off, "on",
     "A failed statement whose rows are the first in the cache, and that changed a non-transactional table, is logged "
     "at once between BEGIN and ROLLBACK. Otherwise its rows are committed with the rest.",
     "Bug#47287, MySQL 5.1.41", single_transaction_cache},
    {flush_early_nontrans_rows, "flush-early-nontrans-rows", on_off, "on",
     "A transaction's first cached statement is logged at once if it changed only non-transactional tables. Otherwise "
     "it waits, and other sessions can overtake it.",
     "Bug#47678, MySQL 5.1.41", single_transaction_cache},
    {applied_rows_count_as_changes, "applied-rows-count-as-changes", on_off, "on",
     "Row events that change a non-transactional table count as a statement that does so, when a replica decides what "
     "to log at once.",
     "MySQL 5.1.37", single_transaction_cache},
    {unknown_unsafe_reasons, "unknown-unsafe-reasons", "a list of reasons", "",
     "The reasons that the release does not know, so that MIXED logs such a statement as text and STATEMENT gives no "
     "warning.",
     "The release"},
    {unwarned_unsafe_reasons, "unwarned-unsafe-reasons", "a list of reasons", "",
     "The reasons for which MIXED logs rows, but STATEMENT gives no warning.", "The release"},
    {functions_thought_safe, "functions-thought-safe", "a list of names", "",
     "The functions that the release does not call unsafe, though later ones do.", "The release"},
    {only_own_limit_is_unsafe, "only-own-limit-is-unsafe", on_off, "off",
     "LIMIT is unsafe only on an UPDATE, DELETE or INSERT ... SELECT itself, not in a subquery, trigger or CREATE ... "
     "SELECT.",
     "MySQL 5.1"},
    {nested_auto_increment_is_unsafe, "nested-auto-increment-is-unsafe", on_off, "on",
     "One AUTO_INCREMENT table that a trigger or function writes makes a statement unsafe. Otherwise the statement "
     "must write two.",
     "MySQL 5.1.40"},
    {ordered_limit_is_safe, "ordered-limit-is-safe", on_off, "off",
     "LIMIT is safe when ORDER BY and equalities in WHERE cover a unique key, and so fix the rows.", "No release"},
    {unsafe_silent_when_log_bin_off, "unsafe-silent-when-log-bin-off", on_off, "on",
     "There is no unsafe warning while sql_log_bin is off.", "Bug#41980, MySQL 5.1.33"},
    {unsafe_silent_when_filtered, "unsafe-silent-when-filtered", on_off, "on",
     "There is no unsafe warning for a statement that binlog_do_db or binlog_ignore_db leaves out.",
     "Bug#42851, MySQL 5.1.37"},
    {unsafe_never_becomes_error, "unsafe-never-becomes-error", on_off, "on",
     "The unsafe warning is a note, which strict mode does not turn into error 1592.", "Bug#42640, MySQL 5.1.35"},
    {unsafe_log_obeys_log_warnings, "unsafe-log-obeys-log-warnings", on_off, "on",
     "Unsafe statements stay out of the error log when log_warnings is 0, or its successors say so.",
     "Bug#46265, MySQL 5.1.38"},
    {error_log_omits_reasons, "error-log-omits-reasons", "a list of reasons", "",
     "The unsafe reasons that the client is warned of, but that stay out of the error log.", "No release"},
    {applier_keeps_groups_whole, "applier-keeps-groups-whole", on_off, "off",
     "An applier logs all of a group when it ends, as one, whatever engines its own tables have.", "MariaDB"},
    {applier_logs_lost_temporaries, "applier-logs-lost-temporaries", on_off, "on",
     "An applier that drops temporary tables because its source has restarted logs the drop.", "MySQL"},
    {row_events_pass_statement_format, "row-events-pass-statement-format", on_off, "off",
     "A replica whose binlog_format is STATEMENT applies and logs row events, instead of stopping with 1666.",
     "MariaDB"},
    {rows_found_by_hash, "rows-found-by-hash", on_off, "on",
     "Without a usable unique key, an applier finds all of an event's rows in one pass, and not each in turn.",
     "MySQL 8.0"},
    {domain_gtids, "domain-gtids", on_off, "off",
     "Every group has a GTID of the form domain-server-sequence, and a replica asks for what follows its position in "
     "each domain.",
     "MariaDB 10.0"},
    {tagged_gtids, "tagged-gtids", on_off, "on", "A GTID may have a tag between its UUID and its number.", "MySQL 8.3"},
    {engine_keeps_gtids, "engine-keeps-gtids", on_off, "on",
     "InnoDB stores each transaction's GTID, so one that a power loss takes from the log stays executed, and counts as "
     "purged.",
     "MySQL 8.0.17"},
    {dependencies_by_writeset, "dependencies-by-writeset", on_off, "on",
     "The log says that row transactions depend on each other only if they share a unique key, as under "
     "binlog_transaction_dependency_tracking=WRITESET. Parallel workers can then reorder even those of one connection.",
     "MySQL 8.4"},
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
    {unmapped_update_passes_filters, "unmapped-update-passes-filters", on_off, "on",
     "An UPDATE of several tables that runs a trigger or stored function is logged without the map of the tables that "
     "it changes. It then passes every table filter. Otherwise the filters see all that it could write, through "
     "triggers too.",
     "MySQL 8.0"},
    {log_generation, "log-generation", "a number", "8", "The generation of the log that a server writes.",
     "MySQL 8.0 logs what earlier servers cannot read"},
    {newest_log_read, "newest-log-read", "a number", "8",
     "The highest generation of log that a server can follow or replay. Anything higher is not modelled.",
     "The release"},
    {writes_old_row_events, "writes-old-row-events", on_off, "off", "Row events are logged in their first layout.",
     "MariaDB"},
    {reads_old_row_events, "reads-old-row-events", on_off, "off",
     "An applier can read row events from a server that writes the first layout.", "Until MySQL 8.0"},
    {base64_never_drops_rows, "base64-never-drops-rows", on_off, "off",
     "mysqlbinlog --base64-output=NEVER leaves row events out without a word. Otherwise it fails at the first.",
     "MariaDB"},
    {source_vocabulary, "source-vocabulary", on_off, "on",
     "Status output says Source and Replica, not Master and Slave.", "MySQL 8.0.22"},
    {applier_undoes_expected_error, "applier-undoes-expected-error", on_off, "on",
     "An applier rolls back a statement that fails as it did on the source. Otherwise it keeps the transactional half.",
     "Bug#46864, MySQL 5.1.39"},
    {other_error_is_reported, "other-error-is-reported", on_off, "off",
     "An applier whose statement fails in another way than on the source stops with the number of its own error.",
     "MariaDB"},
    {filters_spare_transaction_ends, "filters-spare-transaction-ends", on_off, "on",
     "replicate_do_db and replicate_ignore_db never drop BEGIN, COMMIT or ROLLBACK.", "MySQL 5.1.37"},
    {mysqlbinlog_spares_transaction_ends, "mysqlbinlog-spares-transaction-ends", on_off, "on",
     "mysqlbinlog --database never drops BEGIN, COMMIT or ROLLBACK.", "MySQL 5.1.40"},
    {mysqlbinlog_database_filters_rows, "mysqlbinlog-database-filters-rows", on_off, "on",
     "mysqlbinlog --database drops the row events of other databases. Otherwise it lets them all through.",
     "Bug#42941, MySQL 5.1.37"},
    {temp_like_and_truncate_are_thread_specific, "temp-like-and-truncate-are-thread-specific", on_off, "on",
     "mysqlbinlog sets pseudo_thread_id for CREATE TEMPORARY TABLE ... LIKE and for TRUNCATE of a temporary table.",
     "Bug#35583, MySQL 5.1.32"},
    {incident_stops_replay, "incident-stops-replay", on_off, "on",
     "mysqlbinlog follows an incident event with invalid SQL, so that a replay stops at the gap.",
     "Bug#44442, MySQL 5.1.36"},
    {binlog_statement_keeps_server_id, "binlog-statement-keeps-server-id", on_off, "on",
     "What a replay logs has the target's server_id. Otherwise the BINLOG statement that opens a dump switches the "
     "session to the original's.",
     "Bug#46640, MySQL 5.1.41"},
    {no_format_description_for_5_0_logs, "no-format-description-for-5-0-logs", on_off, "off",
     "mysqlbinlog prints no BINLOG statement for the log of a release without row logging.",
     "Proposed under Bug#46640"},
    {counter_survives_restart, "counter-survives-restart", on_off, "on",
     "InnoDB keeps an AUTO_INCREMENT counter over a restart, instead of starting again after the largest value.",
     "MySQL 8.0, MariaDB 10.2"},
    {unicode_9_collations, "unicode-9-collations", on_off, "on", "The utf8mb4_0900 collations exist.", "MySQL 8.0"},
    {update_moves_counter, "update-moves-counter", on_off, "on",
     "An UPDATE that sets an InnoDB AUTO_INCREMENT column past the counter moves the counter.",
     "MySQL 8.0, MariaDB 10.2"},
    {truncate_ends_snapshots, "truncate-ends-snapshots", on_off, "on",
     "A snapshot from before TRUNCATE fails with 1412 on that table, instead of seeing it empty.", "MySQL 8.0"},
    {instant_alter_ends_snapshots, "instant-alter-ends-snapshots", on_off, "on",
     "A snapshot from before an instant ALTER TABLE fails with 1412 on that table.", "MySQL"},
    {drop_is_atomic, "drop-is-atomic", on_off, "on", "DROP TABLE drops nothing if one of its tables is missing.",
     "MySQL 8.0"},
    {missing_database_is_named, "missing-database-is-named", on_off, "on",
     "A table in a database that does not exist gives 1049, not 1146.", "MySQL 8.0"},
    {checks_are_enforced, "checks-are-enforced", on_off, "on", "CHECK constraints are kept, and not just parsed.",
     "MySQL 8.0.16"},
    {single_row_ignore_heeds_checks, "single-row-ignore-heeds-checks", on_off, "off",
     "INSERT IGNORE of one row fails on a CHECK constraint.", "MariaDB"},
    {descending_indexes, "descending-indexes", on_off, "on", "DESC in an index is kept, and not just parsed.",
     "MySQL 8.0"},
    {parent_key_must_be_unique, "parent-key-must-be-unique", on_off, "on",
     "A foreign key must refer to a whole unique key.", "MySQL 8.4"},
    {text_can_have_default, "text-can-have-default", on_off, "off", "A BLOB or TEXT column may have a literal default.",
     "MariaDB 10.2"},
    {json_is_text, "json-is-text", on_off, "off",
     "JSON is LONGTEXT with a check that it is valid, so a document keeps its spelling.", "MariaDB"},
    {fractions_are_truncated, "fractions-are-truncated", on_off, "off",
     "Fractions of a second that a column cannot hold are cut off, not rounded.", "MariaDB"},
    {group_by_sorts, "group-by-sorts", on_off, "off", "GROUP BY orders its result.", "Until MySQL 8.0"},
    {subquery_may_read_target, "subquery-may-read-target", on_off, "off",
     "An UPDATE or DELETE may read its own table in a subquery.", "MariaDB 10.3"},
    {call_sums_affected_rows, "call-sums-affected-rows", on_off, "off",
     "CALL reports the rows that all its statements changed, and not just the last.", "MariaDB"},
    {existing_database_counts, "existing-database-counts", on_off, "on",
     "CREATE DATABASE IF NOT EXISTS reports a row even if the database was there.", "MySQL"},
    {accepts_no_auto_create_user, "accepts-no-auto-create-user", on_off, "off",
     "sql_mode may include NO_AUTO_CREATE_USER.", "Until MySQL 8.0"},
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

std::vector<std::string_view> RuleInfo::choices() const {
  std::vector<std::string_view> words = values.starts_with("a ") ? std::vector<std::string_view>{} : split(values, ',');
  for (std::string_view& word : words) word = trim(word);
  return words;
}

}  // namespace replsim
