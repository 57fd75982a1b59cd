#include "model/commit/writeset.hpp"

#include "model/base/fingerprint.hpp"

namespace replsim {
namespace {

void add_keys(Writeset& writeset, const ObjectName& table, std::size_t number, const Index& index, const Rows& rows) {
  const std::uint64_t seed = hash_of(table.name, hash_of(table.database, number));
  for (const Rows::Images& images : rows.rows) {
    for (const Row* row : {&images.before, &images.after}) {
      if (!*row || index.has_null(*row)) continue;
      const std::uint64_t key = hash_of(index.key_of(*row), seed);
      if (writeset.keys.empty() || writeset.keys.back() != key) writeset.keys.push_back(key);
    }
  }
}

void add_rows(Writeset& writeset, const TableSchema& table, const Rows& rows) {
  writeset.has_missing_keys |= !table.has_primary_key();
  for (std::size_t at = 0; at < table.indexes.size(); ++at) {
    if (table.indexes[at].is_unique()) add_keys(writeset, table.name, at, table.indexes[at], rows);
  }
  // Rows with one parent count as sharing its key.
  for (const ForeignKey& key : table.foreign_keys) {
    Index columns;
    for (const std::size_t column : key.columns) columns.parts.push_back({column});
    add_keys(writeset, key.parent, 0, columns, rows);
  }
}

}  // namespace

std::optional<Writeset> writeset_of(const Group& group, const Store& store) {
  Writeset writeset;
  writeset.keys.reserve(group.events.size());
  for (const Event& event : group.events) {
    const Rows* rows = event.rows();
    if (rows == nullptr || !store.references_to(rows->table.name()).empty()) return std::nullopt;
    add_rows(writeset, rows->table.source_definition(), *rows);
  }
  return writeset;
}

}  // namespace replsim
