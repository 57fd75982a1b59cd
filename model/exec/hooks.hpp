#pragma once

#include "model/exec/session.hpp"

/// What the executor tells the layers above it. It reports what happens; they decide what is logged.
namespace replsim {

/// Which columns a statement gave values to. Empty means all.
using ColumnSet = std::vector<bool>;

struct DroppedTables {
  struct Temporary {
    ObjectName name;
    TableId id = 0;
    bool transactional = false;
  };
  std::vector<ObjectName> permanent;  // with IF EXISTS, those that were missing too
  std::vector<Temporary> temporary;   // likewise, with id 0

  bool if_exists = false;
  bool temporary_only = false;  // DROP TEMPORARY, which causes no commit
  bool on_disconnect = false;
};

/// What a function can wait for.
struct Awaited {
  enum class Kind : std::uint8_t { named_lock, gtids, domain_position, log_position };
  Kind kind = Kind::named_lock;
  std::string subject;
  std::optional<Microseconds> timeout;
};

class LogHooks {
 public:
  LogHooks() = default;
  LogHooks(const LogHooks&) = delete;
  LogHooks& operator=(const LogHooks&) = delete;
  virtual ~LogHooks() = default;

  /// Before any statement outside a trigger or function. False if it belongs to a GTID that the server has had, and so
  /// is passed over. Throws if gtid_next forbids it.
  virtual bool admits(const sql::Statement& statement) = 0;
  /// Such a statement has failed outside a transaction, or a group that is being run again has failed.
  virtual void give_up() = 0;
  virtual void set_next_gtid(std::string_view text) = 0;
  virtual std::string next_gtid() const = 0;
  /// COMMIT or ROLLBACK, or the end of a statement that stands for one.
  virtual void end_transaction(bool committed) = 0;
  /// The first use of a MEMORY table since a restart emptied it.
  virtual void found_emptied(const Table& table) = 0;

  /// The session's statement facts are known and nothing has run. Throws if the statement cannot be logged.
  virtual void open_statement() = 0;
  /// As open_statement, for a statement that is a row event.
  virtual void open_row_event() = 0;
  /// Whether the session is logging rows now, between statements.
  virtual bool is_in_row_format() const = 0;
  /// Whether the statement must hand over each row that it changes.
  virtual bool wants_rows() const = 0;
  virtual void changed_row(const SchemaPtr& table, const Change& change, const ColumnSet& written,
                           RowPartitions partitions) = 0;
  /// A statement that changes rows has ended, or a stored function that did so for a SELECT, SET or DO.
  virtual void ran(const sql::Text& text, ErrorCode error) = 0;
  virtual void close_statement(bool succeeded) = 0;

  /// Throws if the definition may not be run in this logging state.
  virtual void open_definition(const sql::Definition& definition) = 0;
  virtual void defined(const sql::Text& text) = 0;
  /// A statement about several accounts has failed for some, and stands for the others.
  virtual void defined_in_part(const sql::Text& text, ErrorCode error) = 0;
  /// CREATE, ALTER or DROP DATABASE.
  virtual void defined_database(const std::string& name, const sql::Text& text) = 0;
  virtual void redefined_table(const Table& table, const sql::Text& text) = 0;
  /// Just before it is emptied. Throws if that cannot be logged.
  virtual void truncating_table(const Table& table, const sql::Text& text) = 0;
  virtual void created_table(const Table& table, const sql::CreateTable& create, const sql::Text& text) = 0;
  /// CREATE TEMPORARY TABLE IF NOT EXISTS found it there.
  virtual void kept_temporary_table(const sql::Text& text) = 0;
  /// CREATE ... SELECT has made its table. Its rows follow, and then created_table.
  virtual void filling_table(const Table& table) = 0;
  /// It failed instead.
  virtual void abandoned_table() = 0;
  virtual void dropped_tables(const DroppedTables& dropped) = 0;

  /// Whether the log takes part in the transaction.
  virtual bool is_enlisted() const = 0;
  virtual void commit() = 0;
  virtual void roll_back() = 0;
  virtual std::optional<std::size_t> set_savepoint(const std::string& name) = 0;
  virtual void roll_back_to(const SavepointMark& savepoint) = 0;
};

/// The server around the executor.
class Host {
 public:
  Host() = default;
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  virtual ~Host() = default;

  virtual void administer(Context& context, const sql::Administration& statement) = 0;
  virtual void rotate_log() = 0;
  virtual bool is_applying() const = 0;
  /// Of all its connections.
  virtual std::size_t prepared_statements() const = 0;
  virtual bool has_happened(const Awaited& awaited, SessionId session) const = 0;
  /// The variables that show the state of the log and of replication, such as gtid_executed.
  virtual std::string read_state(std::string_view variable) const = 0;
  virtual void write_state(std::string_view variable, std::string_view value) = 0;
  /// Throws if that state forbids the value.
  virtual void check_setting(const VariableInfo& variable, const Settings& changed, bool is_global) const = 0;
};

}  // namespace replsim
