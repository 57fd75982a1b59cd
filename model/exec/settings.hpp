#pragma once

#include <array>
#include <map>
#include <optional>

#include "model/base/cow.hpp"
#include "model/base/fingerprint.hpp"
#include "model/inventory/inventory.hpp"
#include "model/policy/policy.hpp"
#include "model/value/sql_mode.hpp"
#include "model/value/time_zone.hpp"
#include "model/value/value.hpp"

/// System variables and server options: which there are, and their values for a server or session.
namespace replsim {

/// The variables that the model acts on. Each is held as a number.
enum class Variable : std::uint8_t {
  // These change from one statement to the next, and no plan depends on them.
  timestamp,
  insert_id,
  last_insert_id,
  rand_seed1,
  rand_seed2,
  pseudo_thread_id,
  gtid_seq_no,

  autocommit,
  auto_increment_increment,
  alter_keeps_history,
  auto_increment_offset,
  binlog_annotate_rows,
  binlog_cache_size,
  binlog_checksum,
  binlog_compression,
  binlog_compression_level,
  binlog_direct,
  binlog_expire_auto_purge,
  binlog_expire_seconds,
  binlog_format,
  binlog_row_event_max_size,
  binlog_row_image,
  binlog_row_metadata,
  binlog_rows_query,
  binlog_stmt_cache_size,
  character_set_client,
  character_set_results,
  collation_connection,
  collation_server,
  cte_max_recursion_depth,
  default_row_format,
  default_storage_engine,
  default_tmp_storage_engine,
  default_week_format,
  div_precision_increment,
  enforce_gtid_consistency,
  event_scheduler,
  explicit_defaults_for_timestamp,
  file_per_table,
  flush_log_at_commit,
  flush_log_at_timeout,
  foreign_key_checks,
  generate_primary_key,
  group_concat_max_len,
  gtid_domain_id,
  gtid_mode,
  gtid_strict_mode,
  gtid_ignore_duplicates,
  innodb_autoinc_lock_mode,
  innodb_lock_wait_timeout,
  innodb_rollback_on_timeout,
  innodb_strict_mode,
  lc_time_names,
  local_infile,
  lock_wait_timeout,
  log_bin,
  log_bin_compress,
  log_bin_compress_min_len,
  log_error_verbosity,
  log_replica_updates,
  log_unsafe_statements,
  log_warnings,
  lower_case_table_names,
  max_allowed_packet,
  max_binlog_cache_size,
  max_binlog_size,
  max_binlog_stmt_cache_size,
  max_connections,
  max_delayed_threads,
  max_heap_table_size,
  max_prepared_stmt_count,
  max_recursive_iterations,
  max_sort_length,
  max_sp_recursion_depth,
  max_user_connections,
  native_foreign_keys,
  original_server_version,
  parallel_by_database,
  parallel_mode,
  parallel_workers,
  preserve_commit_order,
  pseudo_replica_mode,
  read_only,
  relay_log_info_in_table,
  relay_log_recovery,
  replica_ddl_exec_mode,
  replica_exec_mode,
  replica_max_allowed_packet,
  replica_skip_counter,
  replica_transaction_retries,
  replica_type_conversions,
  replicate_marked_events,
  replicate_same_server_id,
  require_primary_key,
  rows_search_algorithms,
  run_triggers_for_rbr,
  semi_sync_after_commit,
  semi_sync_count,
  semi_sync_replica,
  semi_sync_source,
  semi_sync_timeout,
  server_id,
  skip_parallel_replication,
  skip_replica_start,
  skip_replication,
  source_info_in_table,
  sql_log_bin,
  sql_mode,
  sql_notes,
  sql_safe_updates,
  super_read_only,
  sync_binlog,
  sync_relay_log,
  sync_relay_log_info,
  sync_source_info,
  sysdate_is_now,
  time_zone,
  tracks_writesets,
  transaction_isolation,
  transaction_read_only,
  trust_function_creators,
  unique_checks,
  utf8mb4_collation,
  wait_timeout,
  xa_detach_on_prepare,
  none,  // held as text, by name
};

enum class BinlogFormat : std::uint8_t { mixed, statement, row };
enum class RowImage : std::uint8_t { minimal, noblob, full };
enum class RowMetadata : std::uint8_t { none, minimal, full };
enum class Isolation : std::uint8_t { read_uncommitted, read_committed, repeatable_read, serializable };
enum class GtidMode : std::uint8_t { off, off_permissive, on_permissive, on };
enum class EventScheduler : std::uint8_t { off, on, disabled };
enum class RowSearch : std::uint8_t { table_scan, index_scan, hash_scan };
enum class ReplicaTriggers : std::uint8_t { no, yes, logging, enforce };
enum class ParallelMode : std::uint8_t { none, minimal, conservative, optimistic, aggressive };
enum class TypeConversion : std::uint8_t { lossy, non_lossy, all_unsigned, all_signed };

struct VariableInfo {
  enum class Scope : std::uint8_t { session, global, both, startup };
  enum class Domain : std::uint8_t {
    boolean,
    number,  // `choices` is "least,most"
    choice,  // one of `choices`
    flags,   // any of `choices`
    mode,
    zone,
    instant,
    days,    // held as seconds
    locale,  // held as whether it is other than en_US
    engine,
    charset,
    collation,
    text,         // acted on, but not a number
    list,         // text whose repeated options add up, as filters do
    state,        // text that the log or replication keeps
    derived,      // worked out when it is read
    harmless,     // cannot affect a result, so any value is accepted
    environment,  // likewise, but on a real server it names files, addresses or code
    limit,        // could affect a result only below its default, which is refused
    fixed,        // could affect a result, so only its default is accepted
    unmodelled,   // refused
  };

  std::string_view name;
  Variable id = Variable::none;
  Scope scope = Scope::both;
  Domain domain = Domain::harmless;
  std::string_view initial;  // none where the release's inventory, or its rule `defaults`, gives it
  std::string_view choices;
  bool travels_with_statements = false;

  bool is_modelled() const { return domain <= Domain::derived; }
};

/// Takes either vocabulary, and dashes for underscores. Refuses an unknown name.
const VariableInfo& variable_named(std::string_view name, std::string_view near = {});

class Settings {
 public:
  /// The time zone SYSTEM, which is UTC; NULL for character_set_results and default_tmp_storage_engine; and a variable
  /// whose default is the matter of a rule, or that the release lacks and so does not log.
  static constexpr std::int64_t unset = -1;

  explicit Settings(const Policy& policy);

  std::int64_t number(Variable variable) const {
    const auto index = static_cast<std::size_t>(variable);
    return index < changing_.size() ? changing_[index] : lasting_->numbers[index];
  }
  bool is_on(Variable variable) const { return number(variable) != 0; }
  template <typename Enum>
  Enum as(Variable variable) const {
    return static_cast<Enum>(number(variable));
  }
  template <typename Number>
  void set(Variable variable, Number value) {
    if (number(variable) != static_cast<std::int64_t>(value)) change(variable, static_cast<std::int64_t>(value));
  }

  BinlogFormat format() const { return as<BinlogFormat>(Variable::binlog_format); }
  SqlMode mode() const { return SqlMode::from_bits(as<std::uint64_t>(Variable::sql_mode)); }
  TimeZone zone() const {
    const std::int64_t code = number(Variable::time_zone);
    return TimeZone::is_named_code(code) ? lasting_->named_zone : TimeZone::from_code(code);
  }
  void set_zone(const TimeZone& zone);
  Collation connection_collation() const { return as<Collation>(Variable::collation_connection); }
  GtidMode gtid_mode() const { return as<GtidMode>(Variable::gtid_mode); }
  Collation default_collation_of(Charset charset) const;
  std::string text(std::string_view name) const;

  /// As SELECT @@name shows it.
  Value read(const VariableInfo& variable) const;
  /// Raises the server's error for a value that it would not take.
  void write(const VariableInfo& variable, const Value& value);
  /// As in my.cnf, where numbers are text too.
  void configure(const VariableInfo& variable, std::string_view value);

  /// The variables that the model does not hold as numbers, and that have been given a value.
  std::vector<std::string> named_settings() const;
  const Inventory& inventory() const { return *inventory_; }
  /// Whether both agree on all that a plan can depend on.
  bool binds_like(const Settings& other) const { return lasting_->sum == other.lasting_->sum; }
  void write_state(StateWriter& out) const;

 private:
  explicit Settings(const Inventory& inventory);
  /// The default that the inventory gives, or else the table's.
  std::string_view default_of(const VariableInfo& variable) const;
  void check_is_covered(const VariableInfo& variable, const Value& value) const;
  /// Before a profile has its say.
  static const Settings& initial(const Inventory& inventory);

  void change(Variable variable, std::int64_t value);
  void change(std::string_view name, Value value);

  /// Sessions share these with their server until they set one.
  struct Lasting {
    std::array<std::int64_t, static_cast<std::size_t>(Variable::none)> numbers{};
    Cow<std::map<std::string, Value, std::less<>>> others;
    TimeZone named_zone;  // that time_zone stands for, if it is one
    Fingerprint sum;      // stands for both, and is kept up as each variable changes
  };

  std::array<std::int64_t, static_cast<std::size_t>(Variable::autocommit)> changing_{};
  Cow<Lasting> lasting_;
  const Inventory* inventory_;
};

/// Raises 1231 for a mode that the rules forbid.
void check_mode(SqlMode mode, const Policy& policy);

}  // namespace replsim
