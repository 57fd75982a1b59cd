#include "model/exec/dml/foreign_keys.hpp"

#include "model/exec/dml/row_writer.hpp"
#include "model/exec/dml/target.hpp"
#include "model/storage/scan.hpp"

namespace replsim {
namespace {

std::vector<Value> values_at(std::span<const Value> row, std::span<const std::size_t> columns) {
  std::vector<Value> values;
  for (const std::size_t column : columns) values.push_back(row[column]);
  return values;
}

/// Empty if the parent lacks one of them.
std::vector<std::size_t> parent_columns(const ForeignKey& key, const TableSchema& parent) {
  std::vector<std::size_t> columns;
  for (const std::string& name : key.parent_columns) {
    const std::optional<std::size_t> column = parent.find_column(name);
    if (!column) return {};
    columns.push_back(*column);
  }
  return columns;
}

constexpr ReadMethod foreign_key_read{.lock = LockMode::shared, .needs_row = false, .spares_gaps_of_rows = true};

/// Over the rows that have those values, or over none if no index starts with the columns.
Scan scan_for_values(const Table& table, std::span<const std::size_t> columns, std::span<const Value> values) {
  const std::optional<std::size_t> index = columns.empty() ? std::nullopt : table.schema().index_starting_with(columns);
  if (!index) return {Table::storage_order, {}};
  const Index& definition = table.schema().indexes[*index];
  Key prefix;
  for (std::size_t part = 0; part < values.size(); ++part) definition.append_part(prefix, part, values[part]);
  return {table.physical(*index),
          {KeyRange::starting_with(prefix, definition.is_unique() && definition.parts.size() == values.size())}};
}

Provenance as_cascade(Provenance cause) {
  cause.agent = Agent::cascade;
  return cause;
}

[[noreturn]] void fail_referenced(const Table& child, const ForeignKey& key) {
  fail(ErrorCode::row_is_referenced, "Cannot delete or update a parent row: a foreign key constraint fails ({}, {})",
       child.schema().name.qualified(), key.name);
}

/// A child's column may be shorter than its parent's, or NOT NULL.
bool can_hold(const Column& column, const Value& value) {
  if (value.is_null()) return column.nullable;
  return !column.type.is_text() || character_count(value.as_text(), column.type.charset()) <= column.type.length;
}

class Cascade {
 public:
  explicit Cascade(Context& context) : context_(context), is_logged_(logs_cascades(context.server, context.session)) {}

  bool run(const Table& parent, const Change& change) {
    if (!follow_keys(parent, change, 0)) return false;

    for (const Cascaded& child : done_) context_.log.changed_row(child.table, child.change, child.written, {});
    return true;
  }

 private:
  struct Cascaded {
    SchemaPtr table;
    Change change;
    ColumnSet written;
  };

  bool follow_keys(const Table& parent, const Change& change, int depth) {
    return std::ranges::all_of(context_.store().references_to(parent.schema().name),
                               [&](const Reference& reference) { return follow(reference, parent, change, depth); });
  }

  bool follow(const Reference& reference, const Table& parent, const Change& change, int depth) {
    const ForeignKey& key = *reference.key;
    const std::vector<std::size_t> columns = parent_columns(key, parent.schema());
    const std::vector<Value> old_values = values_at(change.before, columns);
    const Row& successor =
        is_logged_ && depth == 0 && !change.after ? context_.session.running.statement.replacement : change.after;
    if (columns.empty() || std::ranges::any_of(old_values, &Value::is_null) ||
        (successor && same_row(old_values, values_at(successor, columns))))
      return true;
    const Table& child = context_.store().table(reference.child);
    const sql::ReferenceAction action = change.after ? key.on_update : key.on_delete;
    const bool deletes = !change.after && action == sql::ReferenceAction::cascade;
    const std::vector<Value> new_values = change.after && action != sql::ReferenceAction::set_null
                                              ? values_at(change.after, columns)
                                              : std::vector<Value>(columns.size());
    // A row that is its own child is logged as both.
    if (is_logged_ && deletes && depth == 0 && child.id() == parent.id() &&
        same_row(old_values, values_at(change.before, key.columns)))
      done_.push_back({child.shared_schema(), {change.before, {}, as_cascade(change.cause)}});
    // Each child is changed before the next is locked.
    for (Scan scan = scan_for_values(child, key.columns, old_values);
         context_.read_next(scan, child, foreign_key_read);) {
      // An update never cascades back into its own table.
      if (action == sql::ReferenceAction::restrict || (change.after && child.id() == parent.id()))
        fail_referenced(child, key);
      if (!change_child(reference, scan.record_key(), deletes ? nullptr : &new_values, depth)) return false;
    }
    return !context_.is_blocked();
  }

  bool change_child(const Reference& reference, const Key& record_key, const std::vector<Value>* new_values,
                    int depth) {
    constexpr int deepest = 15;
    if (depth >= deepest)
      fail(ErrorCode::cascade_too_deep, "Foreign key cascade delete/update exceeds max depth of {}.", deepest);
    Table& child = context_.store().table(reference.child);
    const Record* record = child.find(record_key);
    if (record == nullptr || !record->newest.row) return true;  // another path of the cascade came first
    if (!context_.lock_row(child, record_key)) return false;
    Change change{record->newest.row, {}, as_cascade(context_.cause())};
    ColumnSet written(new_values != nullptr ? change.before.size() : 0);
    if (new_values != nullptr) {
      std::vector<Value> values(change.before.begin(), change.before.end());
      for (std::size_t part = 0; part < new_values->size(); ++part) {
        if (!can_hold(child.schema().columns[reference.key->columns[part]], (*new_values)[part]))
          fail_referenced(child, *reference.key);
        values[reference.key->columns[part]] = (*new_values)[part];
        written[reference.key->columns[part]] = true;
      }
      if (std::ranges::any_of(child.schema().columns, [](const Column& column) { return column.generated != nullptr; }))
        Target(context_, child).generate(context_, values);
      change.after = Row::moved_from(values);
    }
    const Store::WriteResult result =
        context_.store().try_write(context_.transaction, child, record_key, change, {LockMode::shared});
    if (result.duplicate) not_modelled("a cascade that meets a duplicate key");
    if (is_logged_) done_.push_back({child.shared_schema(), change, std::move(written)});
    return context_.proceeds(!result.is_blocked) && follow_keys(child, change, depth + 1);
  }

  Context& context_;
  bool is_logged_;
  std::vector<Cascaded> done_;  // logged only at the end, since a wait takes them back
};

}  // namespace

bool check_parent(Context& context, const Table& child, const ForeignKey& key, std::span<const Value> row) {
  const std::vector<Value> values = values_at(row, key.columns);
  if (std::ranges::any_of(values, &Value::is_null)) return true;
  if (const Table* parent = context.store().find_table(key.parent)) {
    const std::vector<std::size_t> columns = parent_columns(key, parent->schema());
    const bool is_own_parent = parent->id() == child.id() && same_row(values, values_at(row, columns));
    Scan scan = scan_for_values(*parent, columns, values);
    if (is_own_parent || context.read_next(scan, *parent, foreign_key_read)) return true;
    if (context.is_blocked()) return false;
  }
  fail(ErrorCode::no_referenced_row, "Cannot add or update a child row: a foreign key constraint fails ({}, {})",
       child.schema().name.qualified(), key.name);
}

bool check_parents(Context& context, const Table& table, const Change& change, std::size_t index) {
  // The engine checks a key as it enters that key's index. Above the engine, all are checked before the first.
  const bool is_above_engine = logs_cascades(context.server, context.session);
  for (const ForeignKey& key : table.schema().foreign_keys) {
    if (!is_above_engine && table.schema().index_starting_with(key.columns) != index) continue;
    if (change.before && same_row(values_at(change.before, key.columns), values_at(change.after, key.columns)))
      continue;
    if (!check_parent(context, table, key, change.after)) return false;
  }
  return true;
}

bool act_on_children(Context& context, const Table& parent, const Change& change) {
  return Cascade(context).run(parent, change);
}

}  // namespace replsim
