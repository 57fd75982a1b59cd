// What a failover tool does once a source is dead.

#include "model/cluster/administration.hpp"
#include "model/cluster/world.hpp"

namespace replsim {
namespace {

using Thread = ReplicationAction::Kind;

std::vector<ReplicationAction> appliers_of(const World& world, ServerId source) {
  std::vector<ReplicationAction> appliers;
  for (ServerId id = 0; id < world.server_count(); ++id) {
    const Server& replica = world.server(id);
    for (std::size_t at = 0; replica.is_running && at < replica.channels.size(); ++at) {
      if (replica.channels[at].source == source) appliers.push_back({Thread::apply, id, at});
    }
  }
  return appliers;
}

}  // namespace

ServerId World::fail_over(ServerId dead, Promotion strategy, StepId step) {
  const std::vector<ReplicationAction> appliers = appliers_of(*this, dead);
  if (appliers.empty()) throw Refusal(fmt::format("{} has no running replica to promote", name_of(dead)));
  const auto position = [&](const ReplicationAction& one) {
    const Channel& channel = server(one.replica).channels[one.channel];
    return strategy.by_received ? channel.receiver.position : channel.applier.position;
  };
  const ServerId promoted = std::ranges::max_element(appliers, &LogPosition::is_before, position)->replica;
  std::vector<std::size_t> unapplied_events(server_count());
  for (ServerId id = 0; id < server_count(); ++id) unapplied_events[id] = server(id).unapplied_events.size();
  for (const ReplicationAction& applier : appliers) {
    Server& replica = edit(applier.replica);
    if (strategy.drains) replica.drain(applier.channel, *this);
    if (replica.id != promoted && replica.channels[applier.channel].positioning == sql::Positioning::by_file)
      not_modelled("re-pointing a replica that follows by file position", {}, "set gtid_mode=ON");
    replica.follow_instead(applier.channel, replica.id == promoted ? std::nullopt : std::optional(promoted), step,
                           *this);
  }
  Settings& globals = edit(promoted).instance.globals;
  globals.set(Variable::read_only, false);
  globals.set(Variable::super_read_only, false);
  promotions_.push_back(
      {dead, promoted, step, server(dead).binlog.groups.size(), strategy.drains, std::move(unapplied_events)});
  ++link_changes_;
  if (is_served() && roles_[dead].is_primary) {
    roles_[dead].is_primary = false;
    roles_[promoted].is_primary = roles_[promoted].acts_as_primary = true;
  }
  return promoted;
}

void World::follow_instead(ServerId replica, std::optional<ServerId> source) {
  edit(replica).follow_instead(0, source, 0, *this);
  ++link_changes_;
}

}  // namespace replsim
