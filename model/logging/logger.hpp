#pragma once

#include "model/commit/pipeline.hpp"
#include "model/exec/context.hpp"
#include "model/logging/format_choice.hpp"

/// Turns what a session does into groups in the binary log. This is what all releases share; two_caches.cpp and
/// single_cache.cpp each decide where an event waits, and when it is written.
namespace replsim {

/// What single_cache.cpp keeps beside the events.
struct SingleCache {
  std::optional<std::size_t> mark;  // where the statement that enlisted the log began
  bool has_statement_enlisted = false;
  bool has_earlier_statement = false;  // one that succeeded, and is still in the cache
  bool keeps_log = false;              // the transaction made or dropped a temporary table, or applied row events
  bool has_incident = false;
};

/// Which cache the running statement has found full.
enum class Overflow : std::uint8_t { none, statement_cache, transaction_cache };

/// A session's unlogged work.
struct LogSession : LogStatus {
  std::vector<Event> statement_cache;
  std::vector<Event> transaction_cache;
  std::size_t statement_start = 0;  // in the transaction cache
  /// Where each savepoint is in the transaction cache, by its name in lower case. One that was set before the log was
  /// enlisted has no entry.
  std::map<std::string, std::size_t> savepoints;
  bool has_bare_table_map = false;  // A Table_map event, even without rows, makes the transaction cache non-empty.
  bool must_log_rollback = false;
  bool is_read_write = false;  // a statement of the transaction has written to either cache, and succeeded
  bool has_cached_temporary_change = false;  // to a non-transactional one
  SingleCache single;
  std::set<TableId> logged_temporary_tables;
  CommitState commit;

  // For the running statement.
  UnsafeReasons unsafe_reasons;
  UnsafeReasons warned;
  FormatGround ground;
  std::optional<TableId> filling;  // by CREATE ... SELECT
  StatusNeeds definition_needs;
  Overflow overflow = Overflow::none;

  bool has_cached_transaction() const { return !transaction_cache.empty() || has_bare_table_map; }
  void adopt(const FormatChoice& choice);
};

/// What the session's next statement will have its format chosen by.
LoggingState logging_state_of(const Instance& server, const Session& session, const LogSession& log);

struct LoggerHome {
  Instance& server;
  Session& session;
  LogSession& state;
  Binlog& binlog;
  CommitPipeline& commits;
};

class Logger : public LogHooks {
 public:
  explicit Logger(const LoggerHome& home)
      : server_(home.server),
        session_(home.session),
        state_(home.state),
        binlog_(home.binlog),
        commits_(home.commits) {}

  void open_statement() override;
  void open_row_event() override;
  void changed_row(const SchemaPtr& table, const Change& change, const ColumnSet& written,
                   RowPartitions partitions) override;
  void ran(const sql::Text& text, ErrorCode error) override;
  void notify(const ddl::Notice& notice) override;
  void set_savepoint(const std::string& name) override;
  void roll_back_to(const std::string& savepoint) override;
  void settle(const XaRecord& transaction, bool commits) override;

  /// Writes what an applier has kept together as one group.
  void flush_whole_group();

 protected:
  virtual void open_definition(const sql::Definition& definition);
  /// For a log that is enlisted. Returns the savepoint's position in the transaction cache.
  virtual std::size_t log_savepoint(const std::string& name) = 0;
  virtual void roll_back_cache(const std::string& savepoint, std::optional<std::size_t> position) = 0;
  virtual Placement place_rows(const TableSchema& table) = 0;
  virtual void log_change(QueryPtr query, bool targets_transactional) = 0;
  virtual void log_definition(QueryPtr query) = 0;
  virtual void log_temporary_definition(QueryPtr query, bool is_transactional) = 0;

  bool is_logging() const;
  /// Whether binlog-do-db and binlog-ignore-db let it in.
  bool passes_filter(std::string_view database);
  LoggingState logging_state() const { return logging_state_of(server_, session_, state_); }
  bool keeps_group_whole() const;
  std::shared_ptr<Query> make_query(const sql::Text& text) const;
  void cache(Event event);

  void forget_statement();

  /// In log_warnings.cpp.
  void warn_client();

  // In log_overflow.cpp.
  /// Raises 1197 or 1705 if that cache holds too much.
  void check_room(Placement placement);
  /// Records that a binlog cache overflow kept a change that cannot be rolled back out of the binary log. Returns
  /// whether this release then writes an Incident event. Throws Refusal for a release that corrupts its log instead.
  bool loses_statement();

  Instance& server_;
  Session& session_;
  LogSession& state_;
  Binlog& binlog_;
  CommitPipeline& commits_;

 private:
  BinlogFormat format() const { return format_in_force(server_, session_); }
  bool is_in_row_format() const { return replsim::is_in_row_format(server_, session_, state_); }
  bool targets_transactional() const;
  LogFormat log_format() const { return log_format_in_force(server_.globals, binlog_); }
  /// Null if the statement's only Table_map event is that table's.
  std::shared_ptr<const RowsPreamble> preamble_for(const TableSchema& table) const;
  /// Of the running statement, so far.
  StatusNeeds status_needs() const;
  /// A function or trigger has savepoints of its own.
  std::string savepoint_key(const std::string& name) const;
  std::vector<Event>& cache_for(Placement placement);
  void measure_newest(Placement placement);

  /// The running statement, with what it read.
  std::shared_ptr<Query> running_statement(const sql::Text& text, ErrorCode error) const;

  // In log_warnings.cpp.
  bool warns_though_unlogged(bool is_filtered) const;
  /// Gives the error that strict mode makes of the warning, if it does.
  std::optional<Condition> warn_if_unsafe(const sql::Text& text);

  // In log_ddl.cpp.
  void log(const ddl::Starting& starting) { open_definition(starting.definition); }
  void log(const ddl::Done& done);
  void log(const ddl::DatabaseChanged& changed);
  void log(const ddl::TableAltered& altered);
  void log(const ddl::Truncating& truncating);
  void log(const ddl::TableCreated& created);
  void log(const ddl::TemporaryTableKept& kept);
  void log(const ddl::Filling& filling);
  void log(const ddl::FillFailed& failed);
  void log(const ddl::TablesDropped& dropped);
  void log(const ddl::MemoryTableEmptied& emptied);
  bool logs_temporary_tables() const;
  bool logs_definitions_of(const Table& table) const;
  void log_temporary(QueryPtr query, bool is_transactional);
  void log_temporary_drop(const ddl::TablesDropped& dropped, bool transactional);
  void log_drop_as_written(const ddl::TablesDropped& dropped);
};

/// The one for the server's policy.
std::unique_ptr<Logger> make_logger(const LoggerHome& home);
std::unique_ptr<Logger> make_two_cache_logger(const LoggerHome& home);
std::unique_ptr<Logger> make_single_cache_logger(const LoggerHome& home);

}  // namespace replsim
