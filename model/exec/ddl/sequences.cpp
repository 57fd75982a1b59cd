#include "model/exec/ddl/sequences.hpp"

#include <limits>

#include "model/exec/ddl/tables.hpp"
#include "model/exec/sequence.hpp"

namespace replsim {
namespace {

SequenceRow with_options(SequenceRow row, const sql::DefineSequence& given) {
  constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
  constexpr std::int64_t usual_cache = 1000;
  const auto limit = [&given](const std::optional<sql::DefineSequence::Setting>& setting, std::int64_t old,
                              std::int64_t usual) {
    return setting ? setting->value_or(usual) : given.alters ? old : usual;
  };
  row.increment = given.increment.value_or(row.increment);
  row.minimum = limit(given.minimum, row.minimum, row.increment < 0 ? -most : 1);
  row.maximum = limit(given.maximum, row.maximum, row.increment < 0 ? -1 : most - 1);
  row.start = given.start.value_or(given.alters ? row.start : row.increment < 0 ? row.maximum : row.minimum);
  row.cache = given.cache.value_or(given.alters ? row.cache : usual_cache);
  row.cycles = given.cycles.value_or(row.cycles);
  if (!given.alters || given.restart)
    row.next_not_cached = given.restart ? given.restart->value_or(row.start) : row.start;
  return row;
}

sql::CreateTable table_for_sequence(const sql::DefineSequence& statement) {
  sql::CreateTable create{
      .name = statement.name, .if_not_exists = statement.is_conditional, .replaces = statement.replaces};
  create.options.engine = statement.engine;
  for (const std::string_view name : {"next_not_cached_value", "minimum_value", "maximum_value", "start_value",
                                      "increment", "cache_size", "cycle_option", "cycle_count"}) {
    const bool is_flag = name == "cycle_option";
    create.columns.push_back({std::string(name),
                              {.name = is_flag ? "tinyint" : "bigint",
                               .length = is_flag ? 1 : 21,
                               .is_unsigned = is_flag || name == "cache_size"},
                              false});
  }
  return create;
}

void create_sequence(Context& context, const sql::DefineSequence& statement, const sql::Text& text) {
  const SequenceRow row = with_options({}, statement);
  row.check(context.resolve(statement.name));
  Table* table = create_table(context, table_for_sequence(statement), nullptr);
  if (table == nullptr) return;
  edit_schema(*table, [](TableSchema& schema) { schema.is_sequence = true; });
  store_sequence(context, *table, row.to_row());
  context.log.notify(ddl::TableAltered{*table, text});
}

}  // namespace

void define(Context& context, const sql::DefineSequence& statement, const sql::Text& text) {
  if (!statement.alters) return create_sequence(context, statement, text);
  const ObjectName name = context.resolve(statement.name);
  if (statement.is_conditional && context.find_table(name) == nullptr) return context.log.notify(ddl::Done{text});
  Table& table = find_sequence(context, name);
  if (!context.hold_table(table, TableHold::exclusive)) return;
  const SequenceRow row = with_options(SequenceRow::of(table), statement);
  row.check(name);
  store_sequence(context, table, row.to_row());
  context.log.notify(ddl::TableAltered{table, text});
}

}  // namespace replsim
