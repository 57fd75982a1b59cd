#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "model/base/provenance.hpp"
#include "model/sql/accounts.hpp"
#include "model/sql/statement.hpp"
#include "model/storage/partitioning.hpp"
#include "model/value/compare.hpp"

/// Definitions of tables and stored objects. Each is immutable once made: a change makes a new one.
namespace replsim {

using sql::KeyKind;
using sql::ObjectName;
using sql::RowOperation;

enum class Engine : std::uint8_t { innodb, myisam, memory, blackhole };

std::string_view name_of(Engine engine);
/// Refuses an engine that is not modelled.
Engine engine_named(std::string_view name);
constexpr bool is_transactional(Engine engine) { return engine == Engine::innodb; }

struct Column {
  std::string name;
  std::uint32_t id = 0;  // survives renaming and reordering
  Type type;
  bool nullable = true;
  bool auto_increment = false;
  bool on_update_now = false;
  bool must_be_json = false;  // where JSON is text
  bool invisible = false;
  std::optional<Value> default_value;
  sql::StoredExprPtr default_expression;  // CURRENT_TIMESTAMP too
  sql::StoredExprPtr generated;
  bool stored = false;
  // Where CREATE ... SELECT derived the column from an expression, a server may have defined it otherwise.
  std::optional<Type> narrowest_type;  // A value is modelled only if this type stores it as `type` does.
  bool may_be_not_null = false;
};

struct IndexPart {
  std::size_t column = 0;
  std::uint32_t prefix = 0;
  bool descending = false;

  bool operator==(const IndexPart&) const = default;
};

struct Index {
  std::string name;
  KeyKind kind = KeyKind::plain;
  std::vector<IndexPart> parts;
  bool hashed = false;  // finds equal keys only, as MEMORY's do by default
  bool invisible = false;
  bool implied = false;  // made for a foreign key, and dropped once another index can serve

  bool is_unique() const { return kind == KeyKind::primary || kind == KeyKind::unique; }
  bool starts_with(std::span<const std::size_t> columns) const;
  bool has_null(std::span<const Value> row) const;
  Key key_of(std::span<const Value> row) const;
  void append_part(Key& key, std::size_t part, const Value& value) const;
};

struct ForeignKey {
  std::string name;
  std::vector<std::size_t> columns;
  ObjectName parent;
  std::vector<std::string> parent_columns;
  sql::ReferenceAction on_delete = sql::ReferenceAction::restrict;
  sql::ReferenceAction on_update = sql::ReferenceAction::restrict;
};

/// A trigger, procedure or function, with the settings that it was made under and runs under.
struct Routine {
  ObjectName name;
  sql::Text text;
  std::shared_ptr<const sql::Program> body;
  std::vector<Type> local_types;
  Type result;

  bool declared_harmless = false;
  SqlMode mode;
  Collation connection_collation = Collation::binary;
  Provenance defined;
  std::optional<sql::AccountName> definer;  // none if it runs as its caller
};
using RoutinePtr = std::shared_ptr<const Routine>;

/// Its times are in UTC.
struct ScheduledEvent {
  RoutinePtr routine;  // with the event's name, and the text of its body
  Microseconds zone = 0;
  Microseconds starts = 0;
  std::optional<Microseconds> ends;
  std::int64_t every_months = 0;  // both are zero for one that runs once
  Microseconds every_span = 0;
  bool preserves = false;
  sql::EventStatus status = sql::EventStatus::enabled;
  bool is_enabled_at_origin = false;  // as the statements that defined it meant it to be
  std::optional<Microseconds> next_run;
  Provenance defined;

  /// The first time in its schedule that is later than that.
  std::optional<Microseconds> run_after(Microseconds time) const;
};

struct Trigger {
  sql::TriggerTiming timing;
  RowOperation operation;
  RoutinePtr routine;
};

struct View {
  ObjectName name;
  std::string home;  // the database that was current, for names without one
  sql::Text text;
  sql::CreateView definition;
  std::vector<std::string> columns;
  std::vector<std::string> selected;  // what its select list gave when it was made, which fixes what * means
  Provenance defined;
  std::optional<sql::AccountName> definer;  // none if it runs as its caller
};

/// InnoDB's.
enum class RowFormat : std::uint8_t { redundant, compact, dynamic, compressed };

struct TableSchema {
  ObjectName name;
  Engine engine = Engine::innodb;
  bool temporary = false;

  Collation collation = Collation::binary;
  std::vector<Column> columns;
  std::uint32_t columns_ever = 0;  // the last id given to a column
  std::vector<Index> indexes;      // in the order in which the server checks them
  std::vector<ForeignKey> foreign_keys;
  std::vector<sql::CheckDefinition> checks;
  std::vector<Trigger> triggers;  // in firing order
  PartitioningPtr partitioning;
  RowFormat row_format = RowFormat::dynamic;
  std::string named_row_format;  // in its ROW_FORMAT option, if it has one
  std::uint64_t key_block_size = 0;
  std::uint64_t max_rows = 0;
  bool may_outgrow_page = false;  // so that the size of each row must be checked
  Provenance defined;             // by the last statement that changed any of this

  bool is_transactional() const { return replsim::is_transactional(engine); }
  /// As the log sees it. BLACKHOLE has nothing that a rollback could fail to undo.
  bool can_roll_back() const { return is_transactional() || engine == Engine::blackhole; }
  std::optional<std::size_t> find_column(std::string_view column) const;
  std::optional<std::size_t> find_index(std::string_view index) const;
  std::optional<std::size_t> index_starting_with(std::span<const std::size_t> key_columns) const;
  std::optional<std::size_t> auto_column() const;
  std::uint64_t null_bitmap_bytes() const;
  /// Whether the index is unique over whole columns that cannot be NULL.
  bool identifies_rows(const Index& index) const;
  /// Whether the first index is the primary key, or stands in for it.
  bool has_primary_key() const { return !indexes.empty() && identifies_rows(indexes.front()); }
  /// Whether rows are stored in the order of the first index.
  bool is_clustered() const { return is_transactional() && has_primary_key(); }
};
using SchemaPtr = std::shared_ptr<const TableSchema>;

/// As SQL: `database`.`name`.
std::string quoted(const ObjectName& name);
std::string describe_column(const Column& column, Collation table_collation);
std::string describe_index(const Index& index, const TableSchema& schema);
std::string describe_foreign_key(const ForeignKey& key, const TableSchema& schema);
std::string describe_check(const sql::CheckDefinition& check);
/// A CREATE TABLE statement for the schema, under the given name.
std::string describe_table(const TableSchema& schema, std::string_view quoted_name);

}  // namespace replsim
