#pragma once

#include <map>

#include "model/sql/accounts.hpp"
#include "model/sql/expression.hpp"
#include "model/sql/partitions.hpp"

/// The syntax tree of statements that define things.
namespace replsim::sql {

struct Statement;
struct Program;
struct Mentions;
using StatementPtr = std::shared_ptr<const Statement>;

/// An expression that a table keeps after the statement is gone.
struct StoredExpr {
  Expr expression;
  Text text;
  std::shared_ptr<const Mentions> mentions;
};
using StoredExprPtr = std::shared_ptr<const StoredExpr>;

struct ColumnDefinition {
  std::string name;
  TypeSpec type;
  std::optional<bool> nullable;
  bool auto_increment = false;
  bool on_update_now = false;
  std::optional<std::uint32_t> on_update_digits;
  bool invisible = false;
  StoredExprPtr default_value;
  StoredExprPtr generated;
  bool stored = false;
};

struct KeyPart {
  std::string column;
  std::uint32_t prefix = 0;
  bool descending = false;
};

enum class KeyKind : std::uint8_t { primary, unique, plain, fulltext };

struct KeyDefinition {
  KeyKind kind = KeyKind::plain;
  std::string name;
  std::vector<KeyPart> parts;
  bool btree = false;
  bool invisible = false;
};

enum class ReferenceAction : std::uint8_t { restrict, cascade, set_null };

struct ForeignKeyDefinition {
  std::string name;
  std::string index_name;
  std::vector<std::string> columns;
  ObjectName parent;
  std::vector<std::string> parent_columns;
  ReferenceAction on_delete = ReferenceAction::restrict;
  ReferenceAction on_update = ReferenceAction::restrict;
};

struct CheckDefinition {
  std::string name;
  StoredExprPtr condition;
  bool enforced = true;
  std::string column;  // in whose definition it stands, if any
};

struct Constraints {
  std::vector<KeyDefinition> keys;
  std::vector<ForeignKeyDefinition> foreign_keys;
  std::vector<CheckDefinition> checks;
};

struct CharsetSpec {
  std::string charset;
  std::string collation;
};

struct TableOptions {
  std::string engine;
  CharsetSpec text;
  std::optional<std::uint64_t> auto_increment;
  bool rebuilds = false;   // an option such as ROW_FORMAT, which matters only for how ALTER works
  std::string row_format;  // in lower case
  std::optional<std::uint64_t> key_block_size;
  std::optional<std::uint64_t> max_rows;
  std::optional<PartitionScheme> partitioning;
};

enum class OnDuplicate : std::uint8_t { fail, replace, update };

struct CreateTable {
  ObjectName name;
  bool temporary = false;
  bool if_not_exists = false;
  bool replaces = false;
  std::optional<ObjectName> like;
  std::vector<ColumnDefinition> columns;
  Constraints constraints;
  TableOptions options;
  QueryPtr query;
  bool ignore = false;
  OnDuplicate on_duplicate = OnDuplicate::fail;
  bool starts_transaction = false;  // as row logging writes CREATE ... SELECT
};

/// ADD, MODIFY or CHANGE of a column.
struct PlaceColumn {
  std::string replaces;  // empty for ADD
  ColumnDefinition column;
  bool first = false;
  std::string after;
};
enum class TablePart : std::uint8_t { column, key, foreign_key, check, constraint };
struct DropPart {
  TablePart part;
  std::string name;
};
struct RenamePart {
  TablePart part;
  std::string from;
  std::string to;
};
struct SetDefault {
  std::string column;
  StoredExprPtr value;  // null for DROP DEFAULT
};
using Alteration = std::variant<PlaceColumn, DropPart, RenamePart, SetDefault>;

struct AlterTable {
  ObjectName name;
  std::vector<Alteration> alterations;
  Constraints added;
  TableOptions options;
  std::optional<ObjectName> new_name;
  std::optional<CharsetSpec> convert_to;
  std::optional<PartitionChange> partition_change;
  bool removes_partitioning = false;
  std::string algorithm;  // these two in lower case
  std::string lock;
};

struct DropTables {
  std::vector<ObjectName> names;
  bool temporary = false;
  bool if_exists = false;
};

struct RenameTables {
  std::vector<std::pair<ObjectName, ObjectName>> pairs;
};

struct Truncate {
  ObjectName name;
};

struct CreateDatabase {
  std::string name;
  bool if_not_exists = false;
  CharsetSpec text;
};

struct AlterDatabase {
  std::string name;
  CharsetSpec text;
};

struct CreateView {
  enum class Mode : std::uint8_t { create, create_or_replace, alter };
  ObjectName name;
  Mode mode = Mode::create;
  std::vector<std::string> columns;
  QueryPtr query;
  std::shared_ptr<const Mentions> mentions;
  bool materialized = false;
  bool check_option = false;
  bool runs_as_invoker = false;
};

enum class RowOperation : std::uint8_t { insert, update, erase };
enum class TriggerTiming : std::uint8_t { before, after };

struct CreateTrigger {
  ObjectName name;
  bool if_not_exists = false;
  TriggerTiming timing = TriggerTiming::before;
  RowOperation operation = RowOperation::insert;
  ObjectName table;
  std::string neighbour;  // named by FOLLOWS or PRECEDES
  bool precedes = false;
  std::shared_ptr<const Program> body;
};

enum class ObjectKind : std::uint8_t { database, view, trigger, procedure, function, event };

struct CreateRoutine {
  ObjectKind kind = ObjectKind::procedure;
  ObjectName name;
  bool if_not_exists = false;
  std::optional<TypeSpec> returns;

  bool declared_harmless = false;  // DETERMINISTIC, NO SQL or READS SQL DATA
  bool runs_as_invoker = false;
  std::shared_ptr<const Program> body;
};

/// AT, or EVERY with STARTS and ENDS.
struct Schedule {
  std::optional<Expr> at;
  std::optional<Expr> every;
  std::string unit;
  std::optional<Expr> starts;
  std::optional<Expr> ends;
};

enum class EventStatus : std::uint8_t { enabled, disabled, replica_side_disabled };

/// CREATE EVENT, and ALTER EVENT, in which what is left out stays as it was.
struct DefineEvent {
  ObjectName name;
  bool alters = false;
  bool if_not_exists = false;
  std::optional<Schedule> schedule;
  std::optional<bool> preserves;
  std::optional<ObjectName> new_name;
  std::optional<EventStatus> status;
  std::shared_ptr<const Program> body;
  std::string_view body_text;
};

struct DropObjects {
  ObjectKind kind = ObjectKind::database;
  std::vector<ObjectName> names;
  bool if_exists = false;
};

}  // namespace replsim::sql
