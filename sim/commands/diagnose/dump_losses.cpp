#include "sim/commands/diagnose/dump_losses.hpp"

#include <algorithm>
#include <charconv>

#include "sim/commands/diagnose/differences.hpp"
#include "sim/commands/diagnose/model_servers.hpp"

namespace replsim::incident {
namespace {

/// A FLOAT as it is after a dump and a load. Any other value as it is.
Value as_dumped(const Value& value) {
  if (value.flavor() != Value::Flavor::single) return value;
  const std::string digits = value.to_string();
  float loaded = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), loaded);
  return Value::single(loaded, value.scale());
}

std::optional<Key> dumped_key(NamedRow row) {
  for (std::optional<Value>& cell : row.cells) {
    if (cell) cell = as_dumped(*cell);
  }
  return row.key();
}

bool shows_loss(const Type& type, const Value& dumped, const Value& real) {
  if (dumped.is_null() || real.is_null() || dumped.is_identical(real)) return false;
  return type.kind == Type::Kind::timestamp ||
         std::ranges::count(dumped.as_text(), '?') > std::ranges::count(real.as_text(), '?');
}

}  // namespace

DumpLosses::DumpLosses(World& world, const InferredRows& shown) {
  const Store dumped = store_of(world, model_source);
  Store restored = dumped;
  for (const auto& entry : dumped.tables()) review(entry.second, shown, restored);
  for (const ServerId id : {model_source, model_replica, model_twin}) world.put_data(id, restored);
}

Row DumpLosses::reconcile(TableId table, const Row& dumped, const NamedRow& image) {
  std::vector<Value> values(dumped.begin(), dumped.end());
  for (std::size_t at = 0; at < values.size(); ++at) {
    const Value real = image.cells[at].value_or(dumped[at]);
    if (as_dumped(real).is_identical(dumped[at]) && real.flavor() == Value::Flavor::single) values[at] = real;
    if (shows_loss(image.schema->columns[at].type, dumped[at], real)) tables_[table].columns.insert(at);
  }
  return Row::moved_from(values);
}

void DumpLosses::review(const Table& table, const InferredRows& shown, Store& restored) {
  constexpr SessionId own_session = 1;  // no connection has so low an id
  TableLosses& losses = tables_[table.id()] = {table.shared_schema()};
  for (std::size_t at = 0; at < table.schema().columns.size(); ++at) {
    if (table.schema().columns[at].type.kind == Type::Kind::single) losses.columns.insert(at);
  }
  std::multimap<std::optional<Key>, NamedRow> images;
  for (const NamedRow& image : shown.rows_of(table.id())) images.emplace(dumped_key(image), image);
  if (images.empty() && losses.columns.empty()) return;
  table.for_each([&](const Key& record_key, const Record& record) {
    const Row& dumped = record.newest.row;
    if (!dumped) return;
    const auto image = images.extract(key_of(table.schema(), dumped));
    const Row row = image ? reconcile(table.id(), dumped, image.mapped()) : dumped;
    NamedRow suspect = NamedRow::of(table.shared_schema(), row);
    for (std::size_t at = 0; image && at < row.size(); ++at) {
      const std::optional<Value>& real = image.mapped().cells[at];
      if (real && real->is_identical(row[at])) suspect.cells[at].reset();
    }
    losses.suspects.emplace(key_of(table.schema(), row), std::move(suspect));
    if (std::ranges::equal(row, dumped, &Value::is_identical)) return;
    replsim::Transaction& transaction = restored.transaction(own_session);
    restored.write(transaction, restored.table(table.id()), record_key, {dumped, row, {}});
    restored.commit(transaction);
  });
  if (losses.columns.empty()) losses.suspects.clear();
}

bool DumpLosses::is_suspect(TableId table, const NamedRow& row, std::size_t column) const {
  const auto losses = tables_.find(table);
  const std::optional<Value>& cell = row.cells[column];
  if (losses == tables_.end() || !cell || cell->is_null()) return false;
  const std::optional<std::size_t> at = losses->second.schema->find_column(row.schema->columns[column].name);
  const auto dumped = losses->second.suspects.find(row.key().value_or(""));
  return at && losses->second.columns.contains(*at) && dumped != losses->second.suspects.end() &&
         is_same_cell(dumped->second.cells[*at].value_or(Value{}), *cell);
}

}  // namespace replsim::incident
