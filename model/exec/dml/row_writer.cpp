#include "model/exec/dml/row_writer.hpp"

#include "model/base/text.hpp"
#include "model/exec/partitioner.hpp"
#include "model/exec/transaction.hpp"
#include "model/policy/rules.hpp"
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

bool enforces_foreign_keys(const Context& context, const Table& table) {
  return table.schema().is_transactional() && !table.schema().temporary &&
         context.settings().is_on(Variable::foreign_key_checks);
}

/// This and `cascade` return false if they must wait.
bool act_on_children(Context& context, const Table& parent, const Change& change, int depth);

/// InnoDB does this itself: no trigger fires and no event is logged.
bool cascade(Context& context, const Reference& reference, const Key& record_key, const std::vector<Value>* new_values,
             int depth) {
  constexpr int deepest = 15;
  if (depth >= deepest)
    fail(ErrorCode::cascade_too_deep, "Foreign key cascade delete/update exceeds max depth of {}.", deepest);
  Table& child = context.store().table(reference.child);
  const Record* record = child.find(record_key);
  if (record == nullptr || !record->newest.row) return true;  // another path of the cascade came first
  if (!context.lock_row(child, record_key)) return false;
  Change change{record->newest.row, {}, context.cause()};
  change.cause.agent = Agent::cascade;
  if (new_values != nullptr) {
    std::vector<Value> values(change.before.begin(), change.before.end());
    for (std::size_t part = 0; part < new_values->size(); ++part)
      values[reference.key->columns[part]] = (*new_values)[part];

    change.after = Row::moved_from(values);
  }
  const Store::WriteResult result =
      context.store().try_write(context.transaction, child, record_key, change, {LockMode::shared});
  if (result.duplicate) not_modelled("a cascade that meets a duplicate key");
  return context.proceeds(!result.is_blocked) && act_on_children(context, child, change, depth + 1);
}

bool act_on_children(Context& context, const Table& parent, const Change& change, int depth) {
  for (const Reference& reference : context.store().references_to(parent.schema().name)) {
    const ForeignKey& key = *reference.key;
    const std::vector<std::size_t> columns = parent_columns(key, parent.schema());
    const std::vector<Value> old_values = values_at(change.before, columns);
    std::vector<Value> new_values =
        change.after ? values_at(change.after, columns) : std::vector<Value>(columns.size());
    if (columns.empty() || std::ranges::any_of(old_values, &Value::is_null) ||
        (change.after && same_row(old_values, new_values)))
      continue;
    const Table& child = context.store().table(reference.child);
    const sql::ReferenceAction action = change.after ? key.on_update : key.on_delete;
    if (action == sql::ReferenceAction::set_null) new_values.assign(columns.size(), {});
    const bool deletes = !change.after && action == sql::ReferenceAction::cascade;
    // Each child is changed before the next is locked.
    for (Scan scan = scan_for_values(child, key.columns, old_values);
         context.read_next(scan, child, foreign_key_read);) {
      // An update never cascades back into its own table.
      if (action == sql::ReferenceAction::restrict || (change.after && child.id() == parent.id())) {
        fail(ErrorCode::row_is_referenced,
             "Cannot delete or update a parent row: a foreign key constraint fails ({}, {})",
             child.schema().name.qualified(), key.name);
      }
      if (!cascade(context, reference, scan.record_key(), deletes ? nullptr : &new_values, depth)) return false;
    }
    if (context.is_blocked()) return false;
  }
  return true;
}

/// InnoDB goes index by index, so a foreign key is checked before the duplicates of later indexes are.
bool check_parents(Context& context, const Table& table, const Change& change, std::size_t index) {
  for (const ForeignKey& key : table.schema().foreign_keys) {
    if (table.schema().index_starting_with(key.columns) != index) continue;
    if (change.before && same_row(values_at(change.before, key.columns), values_at(change.after, key.columns)))
      continue;
    if (!check_parent(context, table, key, change.after)) return false;
  }
  return true;
}

}  // namespace

bool same_row(std::span<const Value> a, std::span<const Value> b) {
  return std::ranges::equal(a, b, [](const Value& x, const Value& y) { return x.is_identical(y); });
}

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

Store::WriteResult try_write_row(Context& context, Table& table, const Key& record_key, Row before, Row after,
                                 const ColumnSet& written, LockMode duplicate_lock) {
  Store& store = context.store();
  const Change change{std::move(before), std::move(after), context.cause()};
  const bool checks_references = enforces_foreign_keys(context, table);
  Store::WriteChecks checks{duplicate_lock};
  if (checks_references && !table.schema().foreign_keys.empty())
    checks.before_index = [&](std::size_t index) { return check_parents(context, table, change, index); };
  const std::optional<HalfWrite>& begun = context.transaction.half_write;
  const std::size_t changes = begun ? begun->changes : context.transaction.undo.size();
  if (!change.before && table.record_count() >= table.capacity())
    fail(ErrorCode::table_full, "The table '{}' is full", table.schema().name.name);
  const std::uint64_t counter = table.next_auto_value();
  context.session.running.statement.used_engine_transaction |=
      table.schema().is_transactional() && !table.schema().temporary;
  Store::WriteResult result = store.try_write(context.transaction, table, record_key, change, checks);
  if (!context.proceeds(!result.is_blocked) || result.duplicate) return result;
  if (change.before && table.schema().is_transactional() && !table.schema().partitioning &&
      !context.server.policy.is_on(Rule::update_moves_counter))
    table.set_next_auto_value(counter);
  try {
    if (change.before && checks_references && !act_on_children(context, table, change, 0)) {
      store.take_back(context.transaction, changes);  // InnoDB goes to the children before it enters a new key
      context.transaction.half_write.reset();
      return {.is_blocked = true};
    }
  } catch (const SqlError&) {
    store.roll_back_to(context.transaction, changes);  // IGNORE or a handler goes on without this row
    context.transaction.half_write.reset();
    throw;
  }
  if (table.schema().can_roll_back()) {
    context.session.running.statement.changed_transactional = true;
  } else {
    mark_unsafe_rollback(context.session, UnsafeRollbackFlag::changed_nontransactional);
  }
  context.log.changed_row(table.shared_schema(), change, written,
                          logged_partitions(context, table.shared_schema(), change));
  return {};
}

bool begin_bulk_insert(Context& context, const Table& table) {
  const Settings& settings = context.settings();
  const TableSchema& schema = table.schema();
  if (settings.is_on(Variable::unique_checks) || settings.is_on(Variable::foreign_key_checks) ||
      !context.server.policy.is_on(Rule::empty_tables_are_filled_in_bulk) || !schema.is_transactional() ||
      schema.temporary || schema.partitioning || table.record_count() > 0)
    return false;
  std::optional<std::size_t>& start = context.session.transaction.bulk_insert_start;
  start = start.value_or(context.transaction.undo.size());
  return true;
}

bool can_replace_in_place(const Store& store, const TableSchema& schema, const Store::Duplicate& duplicate) {
  const bool is_last_unique_key =
      duplicate.index + 1 == schema.indexes.size() || !schema.indexes[duplicate.index + 1].is_unique();
  return is_last_unique_key && store.references_to(schema.name).empty();
}

void fail_duplicate(const TableSchema& schema, const Store::Duplicate& duplicate) {
  const Index& index = schema.indexes[duplicate.index];
  std::vector<std::string> values;
  for (const IndexPart& part : index.parts) values.push_back(duplicate.row[part.column].to_string());
  fail(ErrorCode::duplicate_entry, "Duplicate entry '{}' for key '{}.{}'", join(values, "-"), schema.name.name,
       index.name);
}

}  // namespace replsim
