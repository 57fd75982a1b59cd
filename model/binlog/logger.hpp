#pragma once

#include "model/binlog/binlog.hpp"
#include "model/binlog/format_choice.hpp"
#include "model/exec/context.hpp"

/// Turns what a session does into groups in the binary log. This is what all releases share; two_caches.cpp and
/// single_cache.cpp each decide where an event waits, and when it is written.
namespace replsim {

/// gtid_next.
struct NextGtid {
  enum class State : std::uint8_t {
    automatic,  // `gtid.source` is then the tag, with its colon, if there is one
    anonymous,
    owned,
    had,    // the server has it already, so its statements are passed over
    spent,  // its transaction is over, and nothing may be logged until another is set
  };
  /// Setting ANONYMOUS, or writing under it, makes the session own an anonymous transaction until that ends.
  enum class Ownership : std::uint8_t {
    none,
    owned,
    writing,  // a write that logs nothing may keep it
    unknown,  // a read may end it, depending on its engine
  };
  State state = State::automatic;
  Gtid gtid;
  Ownership anonymous = Ownership::none;
};

/// What a group that is being run again takes over from the original.
struct Relayed {
  std::optional<std::uint32_t> server_id;
  Trail trail;
  std::optional<Microseconds> committed_at;
  bool keeps_gtid = true;

  bool is_transaction = false;
  bool has_failed = false;
};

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
struct LogSession {
  std::vector<Event> statement_cache;
  std::vector<Event> transaction_cache;
  std::size_t statement_start = 0;  // in the transaction cache
  bool is_enlisted = false;         // whether the transaction has logged anything, through either cache
  bool has_bare_table_map = false;  // in the transaction cache, which then counts as holding something
  bool must_log_rollback = false;
  bool has_cached_temporary_change = false;  // to a non-transactional one
  bool is_in_rows = false;                   // as temporary tables have pinned it
  FormatChoice choice;                       // for the running statement
  std::optional<TableId> filling;            // by CREATE ... SELECT
  Overflow overflow = Overflow::none;
  SingleCache single;
  std::set<TableId> logged_temporary_tables;

  std::optional<std::uint32_t> last_committed;  // for its next group
  NextGtid next;
  std::optional<Relayed> relayed;
  std::optional<std::uint32_t> adopted_server_id;  // from a BINLOG statement, for the rest of the session

  bool has_cached_transaction() const { return !transaction_cache.empty() || has_bare_table_map; }
};

/// What the session's next statement will have its format chosen by.
LoggingState logging_state_of(const Instance& server, const Session& session, const LogSession& log);

struct LoggerHome {
  Instance& server;
  Session& session;
  LogSession& state;
  Binlog& binlog;
};

class Logger : public LogHooks {
 public:
  explicit Logger(const LoggerHome& home)
      : server_(home.server), session_(home.session), state_(home.state), binlog_(home.binlog) {}

  bool admits(const sql::Statement& statement) override;
  void give_up() override;
  void set_next_gtid(std::string_view text) override;
  std::string next_gtid() const override;
  void end_transaction(bool committed) override;
  void found_emptied(const Table& table) override;

  void open_statement() override;
  void open_row_event() override;
  bool is_in_row_format() const override;
  bool is_enlisted() const override { return state_.is_enlisted; }
  bool wants_rows() const override { return state_.choice.as_rows; }
  void changed_row(const SchemaPtr& table, const Change& change, const ColumnSet& written,
                   RowPartitions partitions) override;
  void ran(const sql::Text& text, ErrorCode error) override;

  void open_definition(const sql::Definition& definition) override;
  void defined(const sql::Text& text) override;
  void defined_in_part(const sql::Text& text, ErrorCode error) override;
  void defined_database(const std::string& name, const sql::Text& text) override;
  void redefined_table(const Table& table, const sql::Text& text) override;
  void truncating_table(const Table& table, const sql::Text& text) override;
  void created_table(const Table& table, const sql::CreateTable& create, const sql::Text& text) override;
  void kept_temporary_table(const sql::Text& text) override;
  void filling_table(const Table& table) override;
  void abandoned_table() override;
  void dropped_tables(const DroppedTables& dropped) override;

  /// Raises the error of a GTID that the server cannot take.
  void begin_relayed_group(const Relayed& relayed, const GroupId& id);
  void end_relayed_group(bool is_done);

 protected:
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
  void write(std::vector<Event>& events, Group::Ending ending);
  void forget_statement();

  /// In log_warnings.cpp.
  void warn_client();

  // In log_overflow.cpp.
  /// Raises 1197 or 1705 if that cache holds too much.
  void check_room(Placement placement);
  /// For an overflow that leaves a change unlogged. Returns whether an incident event should say so.
  bool loses_statement();
  void write_incident();

  Instance& server_;
  Session& session_;
  LogSession& state_;
  Binlog& binlog_;

 private:
  BinlogFormat format() const;
  bool targets_transactional() const;
  std::vector<Event>& cache_for(Placement placement);
  void measure_newest(Placement placement);
  Group open_group(Group::Ending ending);
  /// The running statement, with what it read.
  std::shared_ptr<Query> running_statement(const sql::Text& text, ErrorCode error) const;

  // In log_warnings.cpp.
  bool warns_though_unlogged(bool is_filtered) const;
  /// Gives the error that strict mode makes of the warning, if it does.
  std::optional<Condition> warn_if_unsafe(const sql::Text& text);

  // In log_identity.cpp.
  void check_not_spent() const;
  void claim(NextGtid next);
  void commit_gtid();
  void give_up_gtid();
  GroupId take_id();
  std::uint32_t server_id() const;
  std::uint32_t own_server_id() const;

  // In log_definitions.cpp.
  bool logs_temporary_tables() const;
  bool logs_definitions_of(const Table& table) const;
  void log_temporary(QueryPtr query, bool is_transactional);
  void log_temporary_drop(const DroppedTables& dropped, bool transactional);
  void log_drop_as_written(const DroppedTables& dropped);
};

/// The one for the server's policy.
std::unique_ptr<Logger> make_logger(const LoggerHome& home);
std::unique_ptr<Logger> make_two_cache_logger(const LoggerHome& home);
std::unique_ptr<Logger> make_single_cache_logger(const LoggerHome& home);

/// Raises 1950 if gtid_strict_mode forbids logging that sequence number next.
void check_sequence(const Instance& server, const Binlog& binlog, std::uint32_t domain, std::uint64_t sequence);

}  // namespace replsim
