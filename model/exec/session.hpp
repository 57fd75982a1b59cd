#pragma once

#include <map>
#include <set>

#include "model/base/diagnostics.hpp"
#include "model/exec/settings.hpp"
#include "model/exec/statement_facts.hpp"
#include "model/storage/scan.hpp"

/// The state of one connection, as plain data.
namespace replsim {

struct QueryPlan;

/// What a rollback cannot undo.
enum class UnsafeRollbackFlag : std::uint8_t { changed_nontransactional, created_temporary, dropped_temporary };
using UnsafeRollbackFlags = EnumSet<UnsafeRollbackFlag>;

struct ResultSet {
  std::vector<std::string> columns;
  std::vector<Row> rows;
};

struct StatementResult {
  std::uint64_t affected = 0;
  std::shared_ptr<const ResultSet> rows;
};

struct RandomState {
  std::int64_t seed1 = 0;
  std::int64_t seed2 = 0;

  static RandomState seeded(std::uint32_t seed);
  /// From 0 up to 1, by the server's own generator, so that RAND(n) gives the server's numbers.
  double next();
  bool operator==(const RandomState&) const = default;
};

/// The session state that a statement has read, which a replica needs in order to run it again.
struct Inputs {
  std::optional<std::uint64_t> last_insert_id;
  std::optional<std::uint64_t> insert_id;
  std::optional<RandomState> random;
  std::vector<std::pair<std::string, Value>> user_variables;
  std::vector<std::string> assigned;  // user variables that it set before reading them, which need no logging
};

/// The rows of a subquery that need be run only once in its statement.
struct CachedRows {
  std::shared_ptr<const QueryPlan> plan;
  std::shared_ptr<const std::vector<Row>> rows;
  std::shared_ptr<const std::set<Key>> keys;  // of the first column, once IN has needed them
};

/// A top-level statement, together with the triggers and functions that it runs.
struct StatementState {
  Microseconds now = 0;
  Facts facts;
  Inputs inputs;
  UnsafeRollbackFlags unsafe_rollback_flags;
  bool changed_transactional = false;
  bool used_engine_transaction = false;  // it has tried to write a permanent InnoDB table
  bool is_row_event = false;
  bool ran_program = false;                // a trigger or stored function
  bool changes_rows_itself = false;        // as opposed to a SELECT, SET or DO that calls a function
  bool matches_nothing = false;            // as the planner saw before reading a row; the server then ends it early
  std::size_t changing_substatements = 0;  // how many have run
  std::vector<TableId> open_tables;
  std::size_t callers_tables = 0;  // how many of those belong to enclosing statements
  std::vector<CachedRows> subqueries;
  std::vector<std::pair<std::shared_ptr<const void>, RandomState>> seeded_generators;
};

struct PreparedStatement {
  sql::StatementPtr statement;
  std::string database;  // that was current when it was prepared, and is again while it runs
};

struct SavepointMark {
  std::string name;
  std::size_t changes = 0;
  std::optional<std::size_t> log_position;
};

struct TransactionState {
  bool begun = false;  // by BEGIN, not by autocommit being off
  bool has_used_tables = false;
  std::optional<Isolation> isolation;  // where it is not the session's
  std::optional<bool> read_only;       // likewise
  UnsafeRollbackFlags unsafe_rollback_flags;
  std::vector<SavepointMark> savepoints;
  std::optional<std::size_t> bulk_insert_start;  // in the undo log, while only inserts have followed
};

/// The variables of a running routine or trigger.
struct Activation {
  RoutinePtr routine;
  std::vector<Value> locals;
  SchemaPtr table;  // of a trigger
  Row old_row;
  std::vector<Value> new_row;
  std::vector<Condition> handled;  // by the handlers that are running, innermost last
};

/// What a phase of a statement has read so far. read_journal.hpp says why.
struct Journal {
  struct Read {
    Scan::Position position;
    std::optional<Row> row;  // none where it waited
  };
  struct Call;
  using Entry = std::variant<Read, std::shared_ptr<const Call>>;

  std::vector<Entry> entries;
  std::size_t next = 0;
  bool is_open = false;
};

/// A ROLLBACK frees its locks before it is logged, and a connection can be held between the two.
enum class RollbackHold : std::uint8_t { none, wanted, reached };

struct Session {
  Session(SessionId session_id, Settings initial) : id(session_id), settings(std::move(initial)) {
    settings.set(Variable::pseudo_thread_id, id);
  }

  /// Temporary tables belong to a thread id, so that one applier keeps those of many source sessions apart.
  using TemporaryName = std::pair<std::int64_t, ObjectName>;
  TemporaryName temporary_name(ObjectName name) const {
    return {settings.number(Variable::pseudo_thread_id), std::move(name)};
  }

  bool in_multi_statement_transaction() const { return transaction.begun || !settings.is_on(Variable::autocommit); }
  bool in_active_transaction() const { return transaction.begun || transaction.has_used_tables; }
  bool in_substatement() const { return substatement_depth > 0; }
  Isolation isolation() const {
    return transaction.isolation.value_or(settings.as<Isolation>(Variable::transaction_isolation));
  }

  SessionId id;
  Settings settings;
  bool is_applier = false;
  bool is_privileged = true;
  bool holds_global_read_lock = false;
  RollbackHold rollback_hold = RollbackHold::none;
  bool defers_commit = false;        // the engine's half of the commit that ends a statement is left to the server
  bool has_deferred_commit = false;  // so its transaction is logged, but still has its locks
  std::string database;
  std::map<std::string, Value, std::less<>> user_variables;
  std::map<std::string, PreparedStatement, std::less<>> prepared;
  std::map<TemporaryName, TableId> temporary_tables;
  std::vector<sql::LockTables::Item> locked_tables;
  TransactionState transaction;
  std::uint64_t found_rows = 0;
  std::int64_t row_count = -1;
  std::vector<Condition> previous_warnings;

  // Of the script's step that is running.
  Provenance cause;
  Diagnostics diagnostics;
  std::vector<std::string> notes;  // on what was accepted but has no effect in the model
  StatementState statement;
  StatementResult result;
  std::vector<Value> parameters;  // of the prepared statement being executed
  std::vector<Activation> activations;
  std::vector<Value> returned;  // by the statement or program that ended last
  std::size_t substatement_depth = 0;
  std::size_t routine_steps = 0;
  std::size_t rows_examined = 0;
  bool has_call_turned_to_rows = false;  // MIXED goes back to statements only with the client's next one
  std::uint64_t affected_so_far = 0;     // by every statement that it leads to, in routines and triggers
  Microseconds slept = 0;
  ErrorCode kept_error = ErrorCode::none;  // a statement that fails with this is not rolled back
  bool marks_statement_alone = false;      // SET STATEMENT has set skip_replication
  bool awaits_events = false;              // whether it calls a function that can wait
  Journal journal;
};

}  // namespace replsim
