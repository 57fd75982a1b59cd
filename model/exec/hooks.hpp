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
  std::vector<Temporary> temporary;

  bool if_exists = false;
  bool temporary_only = false;  // DROP TEMPORARY, which causes no commit
  bool on_disconnect = false;
};

class LogHooks {
 public:
  LogHooks() = default;
  LogHooks(const LogHooks&) = delete;
  LogHooks& operator=(const LogHooks&) = delete;
  virtual ~LogHooks() = default;

  /// The session's statement facts are known and nothing has run. Throws if the statement cannot be logged.
  virtual void open_statement() = 0;
  /// As open_statement, for a statement that is a row event.
  virtual void open_row_event() = 0;
  /// Whether the statement must hand over each row that it changes.
  virtual bool wants_rows() const = 0;
  virtual void changed_row(const SchemaPtr& table, const Change& change, const ColumnSet& written) = 0;
  /// A statement that changes rows has ended, or a stored function that did so for a SELECT, SET or DO.
  virtual void ran(const sql::Text& text, ErrorCode error) = 0;
  virtual void close_statement(bool succeeded) = 0;

  /// Throws if the definition may not be run in this logging state.
  virtual void open_definition(const sql::Definition& definition) = 0;
  virtual void defined(const sql::Text& text) = 0;
  /// ALTER or TRUNCATE.
  virtual void redefined_table(const Table& table, const sql::Text& text) = 0;
  virtual void created_table(const Table& table, const sql::CreateTable& create, const sql::Text& text) = 0;
  /// CREATE TEMPORARY TABLE IF NOT EXISTS found it there.
  virtual void kept_table(const Table& table, const sql::Text& text) = 0;
  /// CREATE ... SELECT has made its table. Its rows follow, and then created_table.
  virtual void filling_table(const Table& table) = 0;
  /// It failed instead.
  virtual void abandoned_table() = 0;
  virtual void dropped_tables(const DroppedTables& dropped) = 0;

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

  virtual void control_replica(const sql::ControlReplica& control) = 0;
  virtual bool is_applying() const = 0;
  virtual std::string executed_gtids() const = 0;
  virtual std::string purged_gtids() const = 0;
  virtual void set_purged_gtids(std::string_view text) = 0;
};

}  // namespace replsim
