#pragma once

#include "model/sql/statement.hpp"
#include "model/storage/table.hpp"

/// What the executor tells the log about DDL. The references last only for the call.
namespace replsim::ddl {

/// Nothing has been changed yet. The log throws if its state forbids the statement.
struct Starting {
  const sql::Definition& definition;
};

/// DDL that needs no special treatment has run. A statement about several accounts can fail for some, and stand for
/// the others.
struct Done {
  const sql::Text& text;
  ErrorCode error = ErrorCode::none;
};

/// CREATE, ALTER or DROP DATABASE has run.
struct DatabaseChanged {
  const std::string& name;
  const sql::Text& text;
};

struct TableAltered {
  const Table& table;
  const sql::Text& text;
};

/// The table is about to be emptied. The log throws if it cannot record that.
struct Truncating {
  const Table& table;
  const sql::Text& text;
};

struct TableCreated {
  const Table& table;
  const sql::CreateTable& create;
  const sql::Text& text;
  bool has_added_key = false;  // that the text does not have
};

/// CREATE TEMPORARY TABLE IF NOT EXISTS found the table there.
struct TemporaryTableKept {
  const sql::Text& text;
};

/// CREATE ... SELECT has made its table. The rows follow, and then TableCreated or FillFailed.
struct Filling {
  const Table& table;
  const sql::CreateTable& create;
};

struct FillFailed {};

struct TablesDropped {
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
  bool of_sequences = false;
};

/// A MEMORY table is used for the first time since a restart emptied it.
struct MemoryTableEmptied {
  const Table& table;
};

using Notice = std::variant<Starting, Done, DatabaseChanged, TableAltered, Truncating, TableCreated, TemporaryTableKept,
                            Filling, FillFailed, TablesDropped, MemoryTableEmptied>;

}  // namespace replsim::ddl
