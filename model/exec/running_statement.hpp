#pragma once

#include <set>

#include "model/base/diagnostics.hpp"
#include "model/exec/statement_facts.hpp"
#include "model/exec/transaction_state.hpp"
#include "model/storage/scan.hpp"
#include "model/value/time_zone.hpp"

/// What a session keeps only while it runs one statement of its client's, or one event.
namespace replsim {

struct QueryPlan;

enum class WaitReason : std::uint8_t {
  none,
  lock,              // on a row, a table or metadata; the lock table says which
  function,          // GET_LOCK(), one that waits for replication, or SLEEP() on a served server
  commit_order,      // a worker may not commit before those with earlier transactions
  held_rollback,     // it has freed its locks, and is held before it is logged
  acknowledgements,  // of semi-synchronous replicas
};

struct ResultColumn {
  std::string name;
  Type type;
  bool is_nullable = true;
  /// Where it is just a column of a table.
  struct Origin {
    SchemaPtr table;
    std::size_t column = 0;
    std::string alias;  // of the table
  };
  Origin origin;
};

struct ResultSet {
  std::vector<std::string> columns;
  std::vector<Row> rows;
  std::vector<ResultColumn> metadata;  // only of a query, and only for a session with a login
};

struct StatementResult {
  std::uint64_t affected = 0;
  std::shared_ptr<const ResultSet> rows;
  std::uint64_t unchanged = 0;  // rows that an UPDATE or upsert found, and left as they were
  std::uint64_t insert_id = 0;  // as mysql_insert_id() gives it
  /// Of an INSERT or LOAD DATA, the rows that it was given, and those that met a duplicate key.
  std::uint64_t records = 0;
  std::uint64_t duplicates = 0;
};

struct RandomState {
  std::int64_t seed1 = 0;
  std::int64_t seed2 = 0;

  static RandomState seeded(std::uint32_t seed);
  /// From 0 up to 1, by the server's own generator, so that RAND(n) gives the server's numbers.
  double next();
  bool operator==(const RandomState&) const = default;
};

/// What LOAD DATA has read.
struct LoadedFile {
  std::shared_ptr<const std::string> bytes;
  std::optional<Collation> collation;  // none in one from a log file, until its statement has run
};

/// The session state that a statement has read, which a replica needs in order to run it again.
struct Inputs {
  std::optional<std::uint64_t> last_insert_id;
  std::optional<std::uint64_t> insert_id;
  std::optional<RandomState> random;
  std::vector<std::pair<std::string, Value>> user_variables;
  std::vector<std::string> assigned;  // user variables that it set before reading them, which need no logging
  ZoneUse time_zone;
  bool uses_microseconds = false;  // of the time at which it began
  std::shared_ptr<const LoadedFile> file;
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
  Row slots;  // of the innermost INSERT, UPDATE or DELETE
  Inputs inputs;
  UnsafeRollbackFlags unsafe_rollback_flags;
  bool changed_transactional = false;
  bool used_engine_transaction = false;  // it has tried to write a permanent InnoDB table
  bool matched_transactional = false;    // it has found an InnoDB row to update, even if that stayed as it was
  bool is_row_event = false;
  bool leaves_cascades_to_engine = false;  // as the row event that is being applied did on its source
  Row replacement;                         // that REPLACE is making room for
  bool ran_program = false;                // a trigger or stored function
  bool changes_rows_itself = false;        // as opposed to a SELECT, SET or DO that calls a function
  bool matches_nothing = false;            // as the planner saw before reading a row; the server then ends it early
  std::size_t changing_substatements = 0;  // how many have run
  std::vector<TableId> open_tables;
  std::size_t callers_tables = 0;  // how many of those belong to enclosing statements
  std::vector<CachedRows> subqueries;
  std::vector<std::pair<std::shared_ptr<const void>, RandomState>> seeded_generators;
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

struct RunningStatement {
  Provenance cause;
  sql::Text text;                         // that row events are annotated with
  std::vector<ObjectName> mapped_tables;  // by the Table_map events of the row events that it applies
  Diagnostics diagnostics;
  std::vector<std::string> notes;  // on what was accepted but has no effect in the model
  StatementState statement;
  StatementResult result;
  std::vector<std::shared_ptr<const ResultSet>> routine_results;  // for a session with a login
  std::shared_ptr<const std::string> local_file;                  // that the client has sent for LOAD DATA LOCAL
  std::vector<Value> parameters;                                  // of the prepared statement being executed
  std::shared_ptr<const LoadedFile> logged_file;                  // that came with the event that is being applied
  bool is_undone_at_end =
      false;  // an applier runs it for its other tables, since it ended in a lock wait on the source
  std::vector<Activation> activations;
  std::vector<Value> returned;  // by the statement or program that ended last
  std::size_t substatement_depth = 0;
  std::size_t routine_steps = 0;
  std::size_t rows_examined = 0;
  bool has_call_turned_to_rows = false;  // MIXED goes back to statements only with the client's next one
  std::uint64_t affected_so_far = 0;     // by every statement that it leads to, in routines and triggers
  Microseconds slept = 0;
  std::size_t sleeps = 0;                  // the calls of SLEEP() that it has waited for
  ErrorCode kept_error = ErrorCode::none;  // a statement that fails with this is not rolled back
  bool marks_statement_alone = false;      // SET STATEMENT has set skip_replication
  bool awaits_events = false;              // whether it calls a function that can wait
  Journal journal;
  WaitReason wait = WaitReason::none;
};

}  // namespace replsim
