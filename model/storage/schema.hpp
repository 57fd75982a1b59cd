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
#include "model/value/time_zone.hpp"

/// Definitions of tables and stored objects. Each is immutable once made: a change makes a new one.
namespace replsim {

using sql::ColumnRole;
using sql::KeyKind;
using sql::ObjectName;
using sql::RowOperation;

enum class Engine : std::uint8_t { innodb, myisam, memory, blackhole, aria, csv };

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
  ColumnRole role = ColumnRole::none;
  bool is_unversioned = false;  // changing it alone adds no history
  std::optional<std::uint32_t> srid;
  std::string comment;
  // Where CREATE ... SELECT derived the column from an expression, a server may have defined it otherwise.
  std::optional<Type> narrowest_type;  // A value is modelled only if this type stores it as `type` does.
  bool may_be_not_null = false;

  /// Whether the server has added it, and SHOW CREATE TABLE and information_schema leave it out.
  bool is_hidden() const { return invisible && role != ColumnRole::none; }
  /// Whether no statement may give it a value.
  bool is_set_by_server() const { return generated || role != ColumnRole::none; }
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
  std::string comment;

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
  sql::ReferenceRules rules;
};

/// A trigger, procedure or function, with the settings that it was made under and runs under.
struct Routine {
  ObjectName name;
  sql::Text text;
  std::shared_ptr<const sql::Program> body;
  std::vector<Type> local_types;
  Type result;

  SqlMode mode;
  Collation connection_collation = Collation::binary;
  Provenance defined;
  sql::AccountName definer;
  bool runs_as_invoker = false;
  bool is_deterministic = false;
  sql::DataAccess access = sql::DataAccess::contains_sql;
  std::string comment;
  std::string_view parameters;  // as written

  bool is_declared_harmless() const {
    return is_deterministic || access == sql::DataAccess::no_sql || access == sql::DataAccess::reads_sql_data;
  }
};
using RoutinePtr = std::shared_ptr<const Routine>;

/// Its times are in UTC.
struct ScheduledEvent {
  RoutinePtr routine;  // with the event's name, and the text of its body
  TimeZone zone;
  Microseconds starts = 0;
  std::optional<Microseconds> ends;
  std::int64_t every_months = 0;  // both are zero for one that runs once
  Microseconds every_span = 0;
  std::string interval_value;  // these two as EVERY gave them
  std::string interval_field;
  std::uint32_t originator = 0;  // the server_id of the statement that last defined it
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
  sql::AccountName definer;
};

/// InnoDB's.
enum class RowFormat : std::uint8_t { redundant, compact, dynamic, compressed };

/// The columns of a system-versioned table that say when a row was current.
struct Period {
  std::size_t start = 0;
  std::size_t end = 0;
};

/// The row_end of a row that is not history.
Value end_of_current_rows();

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

  std::optional<Period> period;
  bool is_sequence = false;  // its one row is written outside any transaction, whatever its engine
  std::string comment;

  bool is_transactional() const { return replsim::is_transactional(engine) && !is_sequence; }
  /// As the log sees it. BLACKHOLE has nothing that a rollback could fail to undo.
  bool can_roll_back() const { return is_transactional() || engine == Engine::blackhole; }
  std::optional<std::size_t> find_column(std::string_view column) const;
  std::optional<std::size_t> find_index(std::string_view index) const;
  std::optional<std::size_t> index_starting_with(std::span<const std::size_t> key_columns) const;
  std::optional<std::size_t> auto_column() const;
  /// Whether AUTO_INCREMENT counts within the groups of a key, as it does on a later column of one.
  bool counts_in_groups() const;
  /// Whether its first column is my_row_id, as sql_generate_invisible_primary_key makes it.
  bool has_generated_key() const;
  /// The columns behind functional indexes come last, and row events leave them out.
  std::size_t logged_columns() const;
  bool is_current(std::span<const Value> row) const {
    return !period || row[period->end].is_identical(end_of_current_rows());
  }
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
