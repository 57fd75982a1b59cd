#include "sim/commands/diagnose/row_slice.hpp"

#include <numeric>

#include "model/base/fingerprint.hpp"

namespace replsim::incident {
namespace {

/// The columns of one table that stand for a row of that or another table.
struct KeyColumns {
  KeyColumns(const ObjectName& table, std::vector<std::size_t> own_columns)
      : seed(hash_of(table.name, hash_of(table.database))), columns(std::move(own_columns)) {}

  /// Nothing if the image lacks a column. `cell` gives each as an optional Value.
  template <typename Cell>
  std::optional<std::uint64_t> hash(Cell cell) const {
    std::uint64_t sum = seed;
    for (const std::size_t column : columns) {
      const std::optional<Value> value = cell(column);
      if (!value) return std::nullopt;
      sum = hash_of(value->as_text(), sum + static_cast<std::uint64_t>(value->as_integer()));
    }
    return sum;
  }

  std::uint64_t seed;
  std::vector<std::size_t> columns;
};

KeyColumns own_key_of(const TableSchema& table) {
  std::vector<std::size_t> columns(table.has_primary_key() ? 0 : table.logged_columns());
  std::iota(columns.begin(), columns.end(), 0);
  for (const IndexPart& part :
       table.has_primary_key() ? std::span(table.indexes.front().parts) : std::span<const IndexPart>{})
    columns.push_back(part.column);
  return {table.name, std::move(columns)};
}

std::vector<KeyColumns> parent_keys_of(const TableSchema& table) {
  std::vector<KeyColumns> keys;
  for (const ForeignKey& key : table.foreign_keys) keys.emplace_back(key.parent, key.columns);
  return keys;
}

/// An after image that leaves a column out has not changed it.
std::optional<Value> cell_of(const Rows& rows, const Rows::Images& images, bool is_after, std::size_t column) {
  if (column >= rows.table.column_count()) return std::nullopt;
  if (is_after && images.after && rows.has_after(column)) return images.after[column];
  return images.before && rows.has_before(column) ? std::optional(images.before[column]) : std::nullopt;
}

std::optional<Value> cell_of(const RowCursor& rows, bool is_after, std::size_t column) {
  using State = RowCursor::Cell::State;
  for (const std::span<const RowCursor::Cell> image : {is_after ? rows.after() : rows.before(), rows.before()}) {
    if (column >= image.size() || image[column].state == State::absent) continue;
    return image[column].state == State::value ? rows.table().columns[column].value_of(image[column].bytes) : Value{};
  }
  return std::nullopt;
}

}  // namespace

void RowSlice::add(const Group& group, const Store& schemas) {
  for (const Event& event : group.events) {
    const Rows* rows = event.rows();
    const Table* table = rows != nullptr ? schemas.find_table(rows->table.name()) : nullptr;
    if (table == nullptr) continue;
    std::vector<KeyColumns> keys = parent_keys_of(table->schema());
    keys.push_back(own_key_of(table->schema()));
    for (const Rows::Images& images : rows->rows) {
      for (const KeyColumns& key : keys) {
        const std::optional<std::uint64_t> before =
            key.hash([&](std::size_t at) { return cell_of(*rows, images, false, at); });
        const std::optional<std::uint64_t> after =
            key.hash([&](std::size_t at) { return cell_of(*rows, images, true, at); });
        if (before) keys_.insert(*before);
        if (after) keys_.insert(*after);
        if (before && &key == &keys.back() && (!images.after || after != before)) deleted_.insert(*before);
      }
    }
  }
}

void RowSlice::choose(RowCursor& rows, const Store& schemas, const std::function<void()>& keep_row) {
  const Table* table = schemas.find_table(rows.table().map.name());
  if (table == nullptr) return;
  const KeyColumns own = own_key_of(table->schema());
  const std::vector<KeyColumns> parents =
      deleted_.empty() ? std::vector<KeyColumns>{} : parent_keys_of(table->schema());
  const auto hash = [&rows](const KeyColumns& key, bool is_after) {
    return key.hash([&](std::size_t at) { return cell_of(rows, is_after, at); }).value_or(0);
  };
  const auto has_deleted_parent = [&](const KeyColumns& key) {
    return deleted_.contains(hash(key, false)) || deleted_.contains(hash(key, true));
  };
  while (rows.next()) {
    const std::array keys{hash(own, false), hash(own, true)};
    if (!keys_.contains(keys[0]) && !keys_.contains(keys[1]) && std::ranges::none_of(parents, has_deleted_parent))
      continue;
    keep_row();
    std::ranges::copy_if(keys, std::inserter(keys_, keys_.end()), [](std::uint64_t key) { return key != 0; });
  }
}

}  // namespace replsim::incident
