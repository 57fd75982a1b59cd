#pragma once

#include <array>
#include <map>
#include <optional>

#include "model/base/cow.hpp"
#include "model/policy/policy.hpp"
#include "model/value/sql_mode.hpp"
#include "model/value/value.hpp"

/// System variables and server options: which there are, and their values for a server or session.
namespace replsim {

/// The variables that the model acts on. Each is held as a number.
enum class Variable : std::uint8_t {
  autocommit,
  auto_increment_increment,
  auto_increment_offset,
  binlog_cache_size,
  binlog_direct,
  binlog_format,
  binlog_row_image,
  binlog_stmt_cache_size,
  character_set_client,
  character_set_results,
  collation_connection,
  collation_server,
  default_storage_engine,
  default_tmp_storage_engine,
  div_precision_increment,
  enforce_gtid_consistency,
  explicit_defaults_for_timestamp,
  flush_log_at_commit,
  foreign_key_checks,
  group_concat_max_len,
  gtid_domain_id,
  gtid_mode,
  gtid_seq_no,
  gtid_strict_mode,
  gtid_ignore_duplicates,
  innodb_autoinc_lock_mode,
  innodb_lock_wait_timeout,
  innodb_rollback_on_timeout,
  insert_id,
  last_insert_id,
  lock_wait_timeout,
  log_bin,
  log_error_verbosity,
  log_replica_updates,
  log_unsafe_statements,
  log_warnings,
  max_binlog_cache_size,
  max_binlog_stmt_cache_size,
  max_sp_recursion_depth,
  parallel_by_database,
  parallel_workers,
  preserve_commit_order,
  pseudo_thread_id,
  rand_seed1,
  rand_seed2,
  read_only,
  relay_log_recovery,
  replica_ddl_exec_mode,
  replica_exec_mode,
  replica_skip_counter,
  replica_type_conversions,
  replicate_marked_events,
  replicate_same_server_id,
  semi_sync_after_commit,
  semi_sync_count,
  semi_sync_replica,
  semi_sync_source,
  semi_sync_timeout,
  server_id,
  skip_replica_start,
  skip_replication,
  sql_log_bin,
  sql_mode,
  super_read_only,
  sync_binlog,
  time_zone,
  timestamp,
  tracks_writesets,
  transaction_isolation,
  transaction_read_only,
  trust_function_creators,
  unique_checks,
  utf8mb4_collation,
  none,  // held as text, by name
};

enum class BinlogFormat : std::uint8_t { mixed, statement, row };
enum class RowImage : std::uint8_t { minimal, noblob, full };
enum class Isolation : std::uint8_t { read_uncommitted, read_committed, repeatable_read, serializable };
enum class GtidMode : std::uint8_t { off, off_permissive, on_permissive, on };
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
    engine,
    charset,
    collation,
    text,     // acted on, but not a number
    list,     // text whose repeated options add up, as filters do
    state,    // text that the log or replication keeps
    inert,    // cannot affect a result, so any value is accepted
    fixed,    // could affect a result, and only the values in `choices` are modelled
    derived,  // worked out when it is read
  };

  std::string_view name;
  Variable id = Variable::none;
  Scope scope = Scope::both;
  Domain domain = Domain::inert;
  std::string_view initial;
  std::string_view choices;
  bool travels_with_statements = false;
};

/// Takes either vocabulary, and dashes for underscores. Refuses an unknown name.
const VariableInfo& variable_named(std::string_view name, std::string_view near = {});

class Settings {
 public:
  /// The time zone SYSTEM, which is UTC, and character_set_results = NULL.
  static constexpr std::int64_t unset = -1;

  explicit Settings(const Policy& policy);

  std::int64_t number(Variable variable) const { return numbers_[static_cast<std::size_t>(variable)]; }
  bool is_on(Variable variable) const { return number(variable) != 0; }
  template <typename Enum>
  Enum as(Variable variable) const {
    return static_cast<Enum>(number(variable));
  }
  template <typename Number>
  void set(Variable variable, Number value) {
    numbers_[static_cast<std::size_t>(variable)] = static_cast<std::int64_t>(value);
  }

  BinlogFormat format() const { return as<BinlogFormat>(Variable::binlog_format); }
  SqlMode mode() const { return SqlMode::from_bits(as<std::uint64_t>(Variable::sql_mode)); }
  Microseconds zone() const { return number(Variable::time_zone) == unset ? 0 : number(Variable::time_zone); }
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

  void write_state(StateWriter& out) const;

 private:
  Settings() = default;
  /// Before a profile has its say.
  static const Settings& initial();

  std::array<std::int64_t, static_cast<std::size_t>(Variable::none)> numbers_{};
  Cow<std::map<std::string, Value, std::less<>>> others_;
};

/// An offset, or Settings::unset for SYSTEM. Refuses a named zone, as it depends on tables that a server may lack.
std::optional<Microseconds> parse_time_zone(std::string_view name);
std::string format_time_zone(Microseconds zone);

}  // namespace replsim
