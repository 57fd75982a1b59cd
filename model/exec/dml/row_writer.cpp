#include "model/exec/dml/row_writer.hpp"

#include "model/base/text.hpp"
#include "model/exec/dml/foreign_keys.hpp"
#include "model/exec/partitioner.hpp"
#include "model/exec/sequence.hpp"
#include "model/exec/transaction.hpp"
#include "model/policy/rules.hpp"
#include "model/storage/scan.hpp"

namespace replsim {
namespace {

bool enforces_foreign_keys(const Context& context, const Table& table) {
  return table.schema().is_transactional() && !table.schema().temporary &&
         context.settings().is_on(Variable::foreign_key_checks);
}

Store::WriteResult replace_sequence_row(Context& context, Table& sequence, const Row& before, const Row& after) {
  if (before) not_modelled("UPDATE or DELETE on a sequence");
  SequenceRow::of(after).check(sequence.schema().name);
  store_sequence(context, sequence, after);
  context.log.changed_row(sequence.shared_schema(), {{}, after, context.cause()}, {}, {});
  return {};
}

}  // namespace

bool same_row(std::span<const Value> a, std::span<const Value> b) {
  return std::ranges::equal(a, b, [](const Value& x, const Value& y) { return x.is_identical(y); });
}

bool leaves_history(const TableSchema& schema, const ColumnSet& written) {
  for (std::size_t at = 0; schema.period && at < schema.columns.size(); ++at) {
    if ((written.empty() || written[at]) && !schema.columns[at].is_unversioned) return true;
  }
  return false;
}

Store::WriteResult try_write_row(Context& context, Table& table, const Key& record_key, Row before, Row after,
                                 const ColumnSet& written, LockMode duplicate_lock) {
  const TableSchema& schema = table.schema();
  if (!schema.period || (before && (!schema.is_current(before) || (after && !leaves_history(schema, written)))))
    return try_write_as_given(context, table, record_key, std::move(before), std::move(after), written, duplicate_lock);
  context.session.running.statement.inputs.uses_microseconds = true;
  const Value now = Value::datetime(*DateTime::from_epoch(context.session.running.statement.now), max_fraction_digits);
  const auto stamped = [&now](const Row& row, std::size_t column) {
    std::vector<Value> values(row.begin(), row.end());
    values[column] = now;
    return Row::moved_from(values);
  };
  const auto [start, end] = *schema.period;
  if (!after) return try_write_as_given(context, table, record_key, before, stamped(before, end), {}, duplicate_lock);
  Store::WriteResult result =
      try_write_as_given(context, table, record_key, before, stamped(after, start), {}, duplicate_lock);
  if (!result.is_written() || !before || before[start].as_datetime().pack() >= now.as_datetime().pack()) return result;
  result = try_write_as_given(context, table, {}, {}, stamped(before, end), {}, duplicate_lock);
  if (!result.is_written()) not_modelled("a history row that must wait for a lock, or meets a duplicate");
  return result;
}

Store::WriteResult try_write_as_given(Context& context, Table& table, const Key& record_key, Row before, Row after,
                                      const ColumnSet& written, LockMode duplicate_lock) {
  if (table.schema().is_sequence) return replace_sequence_row(context, table, before, after);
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
    if (change.before && checks_references && !act_on_children(context, table, change)) {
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
