#pragma once

#include "model/binlog/binlog.hpp"
#include "model/binlog/format_choice.hpp"
#include "model/exec/context.hpp"

/// Turns what a session does into groups in the binary log.
///
/// Each session has two caches. Non-transactional work goes through the statement cache, which is written when the
/// statement ends, whether or not it failed. The transaction cache is written at commit, and at rollback only if it
/// holds something that the rollback cannot undo.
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
  State state = State::automatic;
  Gtid gtid;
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

/// A session's unlogged work.
struct LogSession {
  std::vector<Event> statement_cache;
  std::vector<Event> transaction_cache;
  std::size_t statement_start = 0;  // in the transaction cache
  bool is_enlisted = false;         // whether the transaction has logged anything, through either cache
  bool must_log_rollback = false;
  bool has_cached_temporary_change = false;  // to a non-transactional one
  bool is_in_rows = false;                   // as temporary tables have pinned it
  FormatChoice choice;                       // for the running statement
  std::optional<TableId> filling;            // by CREATE ... SELECT
  std::set<TableId> logged_temporary_tables;

  NextGtid next;
  std::optional<Relayed> relayed;
};

class Logger final : public LogHooks {
 public:
  Logger(const Instance& server, Session& session, LogSession& state, Binlog& binlog)
      : server_(server), session_(session), state_(state), binlog_(binlog) {}

  bool admits(const sql::Statement& statement) override;
  void give_up() override;
  void set_next_gtid(std::string_view text) override;
  std::string next_gtid() const override;
  void end_transaction(bool committed) override;
  void found_emptied(const Table& table) override;

  void open_statement() override;
  void open_row_event() override;
  bool is_in_row_format() const override;
  bool wants_rows() const override { return state_.choice.as_rows; }
  void changed_row(const SchemaPtr& table, const Change& change, const ColumnSet& written) override;
  void ran(const sql::Text& text, ErrorCode error) override;
  void close_statement(bool succeeded) override;

  void open_definition(const sql::Definition& definition) override;
  void defined(const sql::Text& text) override;
  void defined_database(const std::string& name, const sql::Text& text) override;
  void redefined_table(const Table& table, const sql::Text& text) override;
  void created_table(const Table& table, const sql::CreateTable& create, const sql::Text& text) override;
  void kept_table(const Table& table, const sql::Text& text) override;
  void filling_table(const Table& table) override;
  void abandoned_table() override;
  void dropped_tables(const DroppedTables& dropped) override;

  void commit() override;
  void roll_back() override;
  std::optional<std::size_t> set_savepoint(const std::string& name) override;
  void roll_back_to(const SavepointMark& savepoint) override;

  /// Raises the error of a GTID that the server cannot take.
  void begin_relayed_group(const Relayed& relayed, const GroupId& id);
  void end_relayed_group(bool is_done);

 private:
  void check_not_spent() const;
  void claim(NextGtid next);
  void commit_gtid();
  void give_up_gtid();
  GroupId take_id();
  std::uint32_t server_id() const;

  bool is_logging() const;
  /// Whether binlog-do-db and binlog-ignore-db let it in.
  bool passes_filter(std::string_view database);
  LoggingState logging_state() const;
  bool logs_temporary_tables() const;
  std::shared_ptr<Query> make_query(const sql::Text& text) const;
  /// The running statement, with what it read and the warnings that it earns.
  QueryPtr running_statement(const sql::Text& text, ErrorCode error);
  void cache_query(QueryPtr query, bool is_transactional);
  void cache(Event event);
  void write_alone(QueryPtr query);
  void write(std::vector<Event>& events, Group::Ending ending);
  void log_temporary_definition(QueryPtr query, bool is_transactional);
  void log_temporary_drop(const DroppedTables& dropped, bool transactional);
  bool keeps_group_whole() const;
  bool must_keep_failed_statement() const;
  bool must_log_rollback() const;
  void forget_transaction();

  const Instance& server_;
  Session& session_;
  LogSession& state_;
  Binlog& binlog_;
};

/// Raises 1950 if gtid_strict_mode forbids logging that sequence number next.
void check_sequence(const Instance& server, const Binlog& binlog, std::uint32_t domain, std::uint64_t sequence);

}  // namespace replsim
