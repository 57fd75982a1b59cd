#include "sim/commands/failover/fleet.hpp"

#include "model/base/text.hpp"
#include "reports/failover/report.hpp"

namespace replsim {

bool Member::shows_gtids() const {
  if (!release || !release->has_gtids()) return false;
  if (is_mariadb()) return domains.applied || (link && link->positioning != sql::Positioning::by_file);
  const bool asks_by_gtid = link && link->positioning == sql::Positioning::auto_position;
  if (gtid_mode) return executed && (gtid_mode == GtidMode::on || asks_by_gtid);
  return executed && (!executed->empty() || asks_by_gtid);
}

std::vector<std::string> Member::filters() const {
  std::vector<std::string> all = log_filters;
  if (link) all.insert(all.end(), link->filters.begin(), link->filters.end());
  return all;
}

bool Fleet::may_source_be_alive() const {
  return !has_source_status && std::ranges::any_of(members, [](const Member& member) {
    return member.upstream == old_source && !member.is_orphan() && member.is_connected();
  });
}

bool Fleet::has_gtids() const {
  return size() > 1 &&
         std::all_of(
             members.begin() + 1, members.end(),
             [this](const Member& member) { return member.shows_gtids() && member.is_mariadb() == is_mariadb(); }) &&
         source().is_mariadb() == is_mariadb();
}

bool Fleet::has_own_transactions(ServerId id) const {
  const Member& member = members[id];
  if (member.executed && !member.uuid.empty())
    return !source().executed.value_or(GtidSet{}).contains(member.executed->made_by(member.uuid));
  const std::vector<DomainGtid> shared = source().domains.logged.value_or(std::vector<DomainGtid>{});
  return std::ranges::any_of(member.domains.logged.value_or(std::vector<DomainGtid>{}), [&](const DomainGtid& gtid) {
    return gtid.server_id == member.server_id && std::ranges::count(shared, gtid) == 0;
  });
}

bool Fleet::can_stay(ServerId id, ServerId candidate) const {
  const Member& member = members[id];
  const bool is_older = member.release.value().is_older_than(members[member.upstream].release.value());
  return id != old_source && id != candidate && member.upstream != old_source && member.is_replicating() && !is_older;
}

std::vector<std::string> Fleet::lost_relays() const {
  std::set<std::string> names;
  for (const Member& member : members) {
    if (member.is_orphan()) names.insert(member.lost_relay);
  }
  return {names.begin(), names.end()};
}

std::vector<std::string> Fleet::absent_servers() const {
  std::vector<std::string> names = lost_relays();
  if (!is_source_alive()) names.insert(names.begin(), source().name);
  names.insert(names.end(), dead_leaves.begin(), dead_leaves.end());
  names.insert(names.end(), outsiders.begin(), outsiders.end());
  for (const SilentServer& one : silent) names.push_back(one.name);
  return names;
}

std::vector<ServerId> Fleet::followers_of(ServerId candidate, bool with_source) const {
  std::vector<ServerId> followers;
  for (ServerId id = with_source ? 0 : 1; id < size(); ++id) {
    if (id != candidate) followers.push_back(id);
  }
  return followers;
}

std::vector<std::string> Fleet::replica_names(const std::function<bool(const Member&)>& fits) const {
  std::vector<std::string> names;
  for (ServerId id = 1; id < size(); ++id) {
    if (fits(members[id])) names.push_back(members[id].name);
  }
  return names;
}

ServerId Fleet::replica_named(std::string_view name) const {
  std::vector<std::string> names;
  for (ServerId id = 1; id < size(); ++id) {
    if (same_word(members[id].name, name)) return id;
    names.push_back(members[id].name);
  }
  throw Refusal(fmt::format("{} is not a replica of {}", name, source().name), {},
                "the candidates are " + list_names(names));
}

}  // namespace replsim
