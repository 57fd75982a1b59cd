#include "sim/commands/failover/gtid_histories.hpp"

namespace replsim {
namespace {

using ServerIds = std::map<std::string, std::uint32_t, std::less<>>;  // by UUID

/// One for each server_id, since a replica discards what has its own.
std::vector<Group> groups_of(const GtidSet& set, const ServerIds& ids) {
  std::map<std::uint32_t, GtidSet> parts;
  for (const GtidRange& range : set.ranges()) {
    const auto maker = ids.find(std::string_view(range.source).substr(0, range.source.find(':')));
    parts[maker == ids.end() ? std::numeric_limits<std::uint32_t>::max() : maker->second].add(range);
  }
  std::vector<Group> groups;
  groups.reserve(parts.size());
  for (const auto& [id, part] : parts)
    groups.push_back({.id = part.first().value(), .server_id = id, .stands_for = part});
  return groups;
}

GtidSet purged_of(const Member& member, const GtidSet& executed, Assumption assumption) {
  if (member.purged) return *member.purged;
  if (assumption == Assumption::logs_purged || member.log_bin == false) return executed;
  if (logs_updates(member, assumption)) return {};
  return member.uuid.empty() ? executed : executed.without(executed.made_by(member.uuid));
}

}  // namespace

bool logs_updates(const Member& member, Assumption assumption) {
  return member.log_bin != false && member.logs_updates.value_or(assumption != Assumption::updates_not_logged);
}

std::vector<GtidHistory> gtid_histories_of(const Fleet& fleet, Assumption assumption) {
  if (fleet.is_mariadb()) return domain_histories_of(fleet, assumption);
  ServerIds ids;
  for (const Member& member : fleet.members) {
    if (member.server_id) ids.emplace(member.uuid, *member.server_id);
  }
  std::vector<GtidHistory> histories;
  for (const Member& member : fleet.members) {
    GtidHistory& gtids = histories.emplace_back(
        GtidHistory{.executed = member.executed.value_or(GtidSet{}), .logs_updates = logs_updates(member, assumption)});
    gtids.log.unlogged = purged_of(member, gtids.executed, assumption);
    gtids.log.groups = groups_of(gtids.executed.without(gtids.log.unlogged), ids);
    // Under GTID_ONLY, the positions of a stopped applier can be equal with work between them.
    if (member.link && !(member.link->is_drained() && member.link->is_applying))
      gtids.pending = member.link->retrieved.without(gtids.executed);
    gtids.relay_log = groups_of(gtids.pending, ids);
  }
  return histories;
}

}  // namespace replsim
