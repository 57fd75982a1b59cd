#include "model/replication/dependencies.hpp"

namespace replsim {
namespace {

/// Nothing for DDL, which is taken to touch them all.
std::optional<std::set<std::string_view>> databases_of(const Group& group) {
  if (group.ending == Group::Ending::none) return std::nullopt;
  std::set<std::string_view> databases;
  for (const Event& event : group.events) {
    if (const Query* query = event.query()) {
      databases.insert(query->accessed_databases.begin(), query->accessed_databases.end());
    } else {
      databases.insert(event.rows()->table.name().database);
    }
  }
  return databases;
}

bool may_share_database(const Group& a, const Group& b) {
  const auto own = databases_of(a);
  const auto others = databases_of(b);
  return !own || !others || std::ranges::any_of(*own, [&](std::string_view name) { return others->contains(name); });
}

}  // namespace

bool is_independent(const Channel& channel, std::size_t at) {
  const RelayEntry& entry = channel.relay_log[at];
  if (entry.kind != RelayEntry::Kind::group) return false;
  const auto first = channel.relay_log.begin();
  // To depend on one transaction is to depend on all before it, so only the oldest unfinished one counts.
  if (!channel.applier.splits_by_database) return first->origin.index >= entry.group->last_committed;
  return std::none_of(first, first + static_cast<std::ptrdiff_t>(at), [&](const RelayEntry& earlier) {
    return !earlier.is_applied && may_share_database(*entry.group, *earlier.group);
  });
}

}  // namespace replsim
