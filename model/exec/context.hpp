#pragma once

#include "model/exec/hooks.hpp"
#include "model/gtid/domain_gtid.hpp"
#include "model/gtid/gtid_set.hpp"
#include "model/sql/lexer.hpp"
#include "model/value/convert.hpp"

namespace replsim {

struct Annotations;
class PlanCache;
class PlanAssumptions;

struct EventWait {
  std::optional<Awaited> awaited;
  std::vector<std::string> expired;  // the subjects that the running statement has given up on
};

struct ErrorLogLine {
  enum class Level : std::uint8_t { warning, error };
  StepId step = 0;
  Level level = Level::warning;
  Condition condition;
  sql::Text statement;

  std::string to_string() const;
};

/// An XA transaction that has begun and not ended.
struct XaRecord {
  sql::Xid xid;
  SessionId owner = 0;  // of its changes and locks in the store
  bool is_prepared = false;
  bool is_detached = false;  // from the session that prepared it, so that any can end it
  bool is_logged = false;
  bool is_read_only_for_log = false;  // so that its own session ends it without logging that
  StepId prepared_at = 0;
  bool is_rolled_back = false;                  // as it left its session, since it had only read
  UnsafeRollbackFlags unsafe_rollback_flags{};  // of a detached one, where its rollback warns of them
};

/// What a server has once it is served over the protocol. It then speaks its own release strictly, and time is real.
struct Served {
  static constexpr std::string_view host = "127.0.0.1";

  std::uint16_t port = 0;
  std::string root_password;
  std::string root_hash;  // that root had then. Until it is given another, it has that password.
};

/// The part of a server that its sessions share.
struct Instance {
  std::string name;
  Policy policy;
  Settings globals;
  Store store;
  std::string uuid;
  std::uint32_t node = 0;  // stands for the machine, in UUIDs
  Microseconds clock = 0;
  Microseconds clock_error = 0;  // how far ahead of the world's its clock has been set
  Microseconds world_time = 0;   // a replica's own clock runs a little ahead of this
  RandomState entropy;           // behind RANDOM_BYTES() and the seeds of new sessions
  std::uint64_t identifiers_issued = 0;
  bool reads_backwards = false;         // wherever SQL leaves the order of rows open
  bool has_read_in_open_order = false;  // so that reading backwards could have made a difference
  bool has_put_time_in_json = false;    // which a server keeps as a date or time, and the model as a string
  std::map<std::string, std::pair<SessionId, int>> named_locks;  // GET_LOCK: the holder, and how many times
  std::map<SessionId, EventWait> event_waits;
  std::map<std::string_view, Value> persisted;           // by SET PERSIST
  std::set<TableId> emptied_tables;                      // MEMORY tables that nobody has used since a restart
  std::map<TableId, std::int64_t> next_sequence_values;  // of the sequences that have values cached
  std::map<sql::Xid, XaRecord> xa_transactions;
  std::map<std::string, TimeZone> time_zones;  // the named ones that it has loaded since it started
  std::map<std::string, std::shared_ptr<const std::string>> files;  // that SELECT ... INTO has written
  std::shared_ptr<const DataFiles> data_files;
  std::shared_ptr<PlanCache> plans;   // new with each start
  AppendLog<ErrorLogLine> error_log;  // of unsafe statements, and of appliers that stop
  Microseconds started_at = 0;
  std::optional<Served> served;
  /// caching_sha2_password's cache: the digest of each password that the server has been given, by its hash.
  Cow<std::map<std::string, std::string>> sha2_digests;
};

/// What a running statement can reach. It holds no state of its own, and is made afresh for each action.
struct Context {
  Instance& server;
  Session& session;
  Transaction& transaction;
  LogHooks& log;
  const LogStatus& log_status;
  Committer& committer;
  Host& host;
  PlanAssumptions* assumptions = nullptr;  // while an INSERT, UPDATE or DELETE is being bound
  Annotations* annotations = nullptr;      // while a statement is being described
  std::span<const Row> last_round;         // of the innermost recursive query that is running

  Store& store() const { return server.store; }
  Settings& settings() const { return session.settings; }
  Diagnostics& diagnostics() const { return session.running.diagnostics; }
  Conversion conversion() const;
  /// The session's. The log carries a zone only with a statement that has used it, which this one notes.
  TimeZone zone() const { return settings().zone().noting_use_in(session.running.statement.inputs.time_zone); }
  /// MariaDB's applier creates what exists and drops what does not, without an error.
  bool forgives_definitions() const {
    return session.is_applier && server.globals.is_on(Variable::replica_ddl_exec_mode);
  }
  TextRules literal_rules() const { return {settings().connection_collation(), Derivation::literal}; }
  sql::Dialect dialect() const;
  /// Who is writing, for the history of rows and definitions.
  Provenance cause() const;

  // Waiting is a result. A function that may wait returns false, or an empty row, and leaves the reason in the session.
  // Its callers return in turn, and the step is run again when the wait is over. A blocked session asks for no more
  // locks.
  bool is_blocked() const { return session.is_blocked(); }
  /// Blocks the session unless the lock was granted, and returns whether it was.
  [[nodiscard]] bool proceeds(bool is_granted) const;
  [[nodiscard]] bool lock(const ObjectLock& wanted) const;
  /// Waits as for that lock, without taking it.
  [[nodiscard]] bool pass(const ObjectLock& wanted) const;
  [[nodiscard]] bool lock_row(const Table& table, const Key& record_key) const;
  /// The scan's next row; empty at its end, or if the session is blocked.
  Row read_next(Scan& scan, const Table& table, const ReadMethod& method) const;

  /// Adds the current database. Raises 1046 if there is none.
  ObjectName resolve(ObjectName name) const;
  /// A temporary table hides a permanent one.
  Table* find_table(const ObjectName& resolved) const;
  /// Finds a table for the running statement and holds it. Raises the server's error if it is missing or off limits.
  /// If the session is blocked afterwards, the table is not held: names may be bound to it, and nothing more.
  Table& open_table(const ObjectName& resolved, TableHold hold, std::string_view alias = {}) const;
  /// Takes the table's metadata lock without opening the table, and returns false if the session must wait. It takes no
  /// lock on a temporary table, or under LOCK TABLES, where the session already holds all its locks.
  [[nodiscard]] bool hold_table(const Table& table, TableHold hold) const;
  /// Raises the error of read_only, or waits for FLUSH TABLES WITH READ LOCK.
  [[nodiscard]] bool claim_changes() const;
  void check_not_read_only() const;

  /// Claims for writing a table that the statement has opened.
  Table& open_for_writing(TableId id, std::string_view alias) const;
  const Database& database(const std::string& name) const;
};

BinlogFormat format_in_force(const Instance& server, const Session& session);

/// Returns whether the session is in row format before its next statement is examined: binlog_format is ROW, or the
/// session has switched to rows and its open temporary tables keep it there.
bool is_in_row_format(const Instance& server, const Session& session, const LogStatus& log);

/// One of the four that every server has.
bool is_system_database(std::string_view name);
sql::Dialect dialect_of(const Policy& policy, const Settings& settings);
sql::Dialect dialect_of(const Instance& server, const Session& session);
/// Whether the rows that a foreign key changes for the running statement have row events of their own.
bool logs_cascades(const Instance& server, const Session& session);

}  // namespace replsim
