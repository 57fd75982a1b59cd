// A source works out each transaction's last_committed as it logs it. Here it is worked out from the relay log when a
// worker needs it, so that a run without parallel workers pays nothing.

#include "model/replication/dependencies.hpp"

namespace replsim {
namespace {

using Writeset = std::set<std::tuple<ObjectName, std::size_t, Key>>;  // a table, a unique index, and a key in it

void add_keys(Writeset& writeset, const TableSchema& table, const Row& row) {
  const auto add = [&](const ObjectName& owner, std::size_t number, const Index& index) {
    if (row && !index.has_null(row)) writeset.emplace(owner, number, index.key_of(row));
  };
  for (std::size_t at = 0; at < table.indexes.size(); ++at) {
    if (table.indexes[at].is_unique()) add(table.name, at, table.indexes[at]);
  }
  // Rows with one parent count as sharing its key.
  for (const ForeignKey& key : table.foreign_keys) {
    Index columns;
    for (const std::size_t column : key.columns) columns.parts.push_back({column});
    add(key.parent, 0, columns);
  }
}

/// Such a group keeps to commit order, but holds up no later one, since any that uses the table will do the same.
bool lacks_keys(const Group& group) {
  return std::ranges::any_of(group.events, [](const Event& event) {
    return event.rows() != nullptr && !event.rows()->table->has_primary_key();
  });
}

/// Nothing where keys cannot show all that the group depends on, or all that depends on it.
std::optional<Writeset> writeset_of(const Group& group) {
  if (!group.has_writeset) return std::nullopt;
  Writeset writeset;
  for (const Event& event : group.events) {
    const Rows* rows = event.rows();
    for (const Rows::Images& images : rows->rows) {
      add_keys(writeset, *rows->table, images.before);
      add_keys(writeset, *rows->table, images.after);
    }
  }
  return writeset;
}

/// Nothing for a definition, which is taken to touch them all.
std::optional<std::set<std::string>> databases_of(const Group& group) {
  if (group.ending == Group::Ending::none) return std::nullopt;
  std::set<std::string> databases;
  for (const Event& event : group.events) {
    if (event.rows() != nullptr) {
      databases.insert(event.rows()->table->name.database);
      continue;
    }
    for (const SchemaPtr& table : event.query()->tables) databases.insert(table->name.database);
  }
  return databases;
}

template <typename Set>
bool may_meet(const std::optional<Set>& a, const std::optional<Set>& b) {
  return !a || !b || std::ranges::any_of(*a, [&b](const auto& one) { return b->contains(one); });
}

}  // namespace

bool is_independent(const Channel& channel, std::size_t at) {
  const RelayEntry& entry = channel.relay_log[at];
  if (entry.kind != RelayEntry::Kind::group) return false;
  const auto first = channel.relay_log.begin();
  const auto own = first + static_cast<std::ptrdiff_t>(at);
  if (channel.applier.splits_by_database) {
    const auto databases = databases_of(*entry.group);
    return std::none_of(first, own, [&](const RelayEntry& earlier) {
      return !earlier.is_applied && may_meet(databases, databases_of(*earlier.group));
    });
  }
  // To depend on one transaction is to depend on all before it, so one that is applied still counts.
  if (first->origin.index >= entry.group->last_committed) return true;
  if (lacks_keys(*entry.group)) return false;
  const std::optional<Writeset> writeset = writeset_of(*entry.group);
  return std::none_of(first, own,
                      [&](const RelayEntry& earlier) { return may_meet(writeset, writeset_of(*earlier.group)); });
}

}  // namespace replsim
