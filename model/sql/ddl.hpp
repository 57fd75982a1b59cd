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

/// What a column is there for, if not for the user's own values.
enum class ColumnRole : std::uint8_t { none, key_expression, row_start, row_end };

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
  ColumnRole role = ColumnRole::none;
  std::optional<bool> is_versioned;  // WITH or WITHOUT SYSTEM VERSIONING
  std::optional<std::uint32_t> srid;
  std::string comment;
};

struct KeyPart {
  std::string column;
  std::uint32_t prefix = 0;
  bool descending = false;
  StoredExprPtr expression;  // in place of a column
};

enum class KeyKind : std::uint8_t { primary, unique, plain, fulltext, spatial };

/// The other two kinds are kept as definitions only.
constexpr bool is_ordered(KeyKind kind) { return kind <= KeyKind::plain; }

struct KeyDefinition {
  KeyKind kind = KeyKind::plain;
  std::string name;
  std::vector<KeyPart> parts;
  bool btree = false;
  bool invisible = false;
  bool if_not_exists = false;
  std::string comment;
};

enum class ReferenceAction : std::uint8_t { restrict, cascade, set_null };

/// As written, such as "NO ACTION", or empty. They are only shown.
struct ReferenceRules {
  std::string_view on_delete;
  std::string_view on_update;
};

struct ForeignKeyDefinition {
  std::string name;
  std::string index_name;
  std::vector<std::string> columns;
  ObjectName parent;
  std::vector<std::string> parent_columns;
  ReferenceAction on_delete = ReferenceAction::restrict;
  ReferenceAction on_update = ReferenceAction::restrict;
  ReferenceRules rules;
  bool if_not_exists = false;
  bool is_inline = false;  // in a column's definition
};

struct CheckDefinition {
  std::string name;
  StoredExprPtr condition;
  bool enforced = true;
  std::string column;  // in whose definition it stands, if any
  bool if_not_exists = false;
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
  std::optional<std::string> comment;
  std::optional<bool> is_versioned;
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
  bool is_conditional = false;  // IF NOT EXISTS for ADD, and IF EXISTS for the others
};
enum class TablePart : std::uint8_t { column, key, foreign_key, check, constraint };
struct DropPart {
  TablePart part;
  std::string name;
  bool if_exists = false;
};
struct RenamePart {
  TablePart part;
  std::string from;
  std::string to;
  bool if_exists = false;
};
struct SetDefault {
  std::string column;
  StoredExprPtr value;  // null for DROP DEFAULT
  bool if_exists = false;
};

/// Makes a column or index visible or not, or a check enforced or not.
struct SwitchPart {
  TablePart part;
  std::string name;
  bool is_on = false;
};
using Alteration = std::variant<PlaceColumn, DropPart, RenamePart, SetDefault, SwitchPart>;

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
  std::vector<KeyPart> order;
  bool is_index_statement = false;  // CREATE INDEX or DROP INDEX
  bool if_exists = false;
};

struct DropTables {
  std::vector<ObjectName> names;
  bool temporary = false;
  bool if_exists = false;
  bool of_sequences = false;
};

struct RenameTables {
  std::vector<std::pair<ObjectName, ObjectName>> pairs;
  bool if_exists = false;
};

struct Truncate {
  ObjectName name;
};

struct CreateDatabase {
  std::string name;
  bool if_not_exists = false;
  CharsetSpec text;
  bool replaces = false;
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
  std::optional<bool> runs_as_invoker;  // ALTER VIEW keeps what it does not give
  bool if_not_exists = false;
  std::string_view query_text;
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
  bool replaces = false;
};

enum class ObjectKind : std::uint8_t { database, view, trigger, procedure, function, event };

enum class DataAccess : std::uint8_t { contains_sql, no_sql, reads_sql_data, modifies_sql_data };

/// What ALTER leaves out stays as it was.
struct Characteristics {
  std::optional<bool> is_deterministic;
  std::optional<DataAccess> access;
  std::optional<bool> runs_as_invoker;
  std::optional<std::string> comment;
};

struct CreateRoutine {
  ObjectKind kind = ObjectKind::procedure;
  ObjectName name;
  bool if_not_exists = false;
  bool replaces = false;
  std::optional<TypeSpec> returns;
  Characteristics characteristics;
  std::string_view parameters;  // as written
  std::shared_ptr<const Program> body;
};

struct AlterRoutine {
  ObjectKind kind = ObjectKind::procedure;
  ObjectName name;
  Characteristics characteristics;
};

/// CREATE SEQUENCE, and ALTER SEQUENCE, in which what is left out stays as it was.
struct DefineSequence {
  /// Nothing for NO MINVALUE, NO MAXVALUE and a RESTART without a number.
  using Setting = std::optional<std::int64_t>;

  ObjectName name;
  bool alters = false;
  bool replaces = false;
  bool is_conditional = false;
  std::optional<std::int64_t> increment;
  std::optional<Setting> minimum;
  std::optional<Setting> maximum;
  std::optional<std::int64_t> start;
  std::optional<Setting> restart;
  std::optional<std::int64_t> cache;
  std::optional<bool> cycles;
  std::string engine;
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
  std::optional<std::string> comment;
  bool replaces = false;
};

struct DropObjects {
  ObjectKind kind = ObjectKind::database;
  std::vector<ObjectName> names;
  bool if_exists = false;
};

}  // namespace replsim::sql
