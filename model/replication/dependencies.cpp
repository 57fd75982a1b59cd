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

bool can_speculate(const Group& group) {
  return group.allows_parallel && group.is_transactional && group.ending == Group::Ending::commit && !group.xid;
}

/// Statements take no time, so two transactions could have been in one group commit if their locks let them.
bool can_overlap(const Group& earlier, std::uint32_t earlier_index, const Group& later, ParallelMode mode) {
  if (mode <= ParallelMode::minimal || earlier.ending == Group::Ending::none) return false;
  return (mode >= ParallelMode::optimistic && can_speculate(later)) ||
         (later.allows_parallel && earlier_index >= later.last_committed);
}

}  // namespace

bool commits_before(const Channel& channel, const RelayEntry& earlier, const RelayEntry& later) {
  if (!channel.applier.mode || channel.applier.mode == ParallelMode::none || !channel.uses_domains())
    return channel.applier.keeps_commit_order;
  const auto domain_of = [](const RelayEntry& entry) {
    return entry.group && entry.group->domain_gtid() != nullptr ? entry.group->domain_gtid()->domain : 0;
  };
  return earlier.kind != RelayEntry::Kind::group || later.kind != RelayEntry::Kind::group ||
         domain_of(earlier) == domain_of(later);
}

bool has_turn(const Channel& channel, std::size_t at) {
  const auto first = channel.relay_log.begin();
  return std::none_of(first, first + static_cast<std::ptrdiff_t>(at), [&](const RelayEntry& earlier) {
    return !earlier.is_applied && commits_before(channel, earlier, channel.relay_log[at]);
  });
}

bool is_independent(const Channel& channel, std::size_t at) {
  const RelayEntry& entry = channel.relay_log[at];
  if (entry.kind != RelayEntry::Kind::group) return false;
  const auto first = channel.relay_log.begin();
  if (const std::optional<ParallelMode> mode = channel.applier.mode) {
    return std::all_of(first, first + static_cast<std::ptrdiff_t>(at), [&](const RelayEntry& earlier) {
      if (earlier.is_applied || !commits_before(channel, earlier, entry)) return true;
      return earlier.worker && !entry.must_run_in_turn &&
             can_overlap(*earlier.group, earlier.origin.index, *entry.group, *mode);
    });
  }
  // To depend on one transaction is to depend on all before it, so only the oldest unfinished one counts.
  if (!channel.applier.splits_by_database) return first->origin.index >= entry.group->last_committed;
  return std::none_of(first, first + static_cast<std::ptrdiff_t>(at), [&](const RelayEntry& earlier) {
    return !earlier.is_applied && may_share_database(*entry.group, *earlier.group);
  });
}

}  // namespace replsim
