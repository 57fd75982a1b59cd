// Which of replication's threads a search must step, and which can be left to move by themselves.
//
// A replica with one source and one worker, that no connection uses and that feeds none that is used, ends the same
// whenever it applies. With several workers only their order matters, and every order is open once it has received
// everything, so it is postponed. A receiver can be told from its applier only by administering them, by a fault, or by
// its acknowledgements.
//
// Where nothing will read the logs again, such a replica applies at once. States can then merge although their logs are
// in different orders. Otherwise it applies when the phase is over, which is less work.

#include "sim/commands/explore/space.hpp"
#include "sim/commands/explore/worker_order.hpp"

namespace replsim {
namespace {

using Thread = ReplicationAction::Kind;
using Fault = Variation::Fault;

template <typename Predicate>
bool any_server(const World& world, Predicate holds) {
  for (ServerId id = 0; id < world.server_count(); ++id) {
    if (holds(world.server(id))) return true;
  }
  return false;
}

/// The chosen servers, and all that feed them.
template <typename Predicate>
std::vector<bool> with_upstream(const World& world, const Topology& topology, Predicate is_chosen) {
  std::vector<bool> chosen(world.server_count());
  for (ServerId id = 0; id < world.server_count(); ++id) {
    if (!is_chosen(world.server(id))) continue;
    chosen[id] = true;
    for (const ServerId upstream : topology.upstream_of(id)) chosen[upstream] = true;
  }
  return chosen;
}

bool has_parallel_applier(const Server& server) {
  return std::ranges::any_of(server.channels, &Applier::is_parallel, &Channel::applier);
}

}  // namespace

/// Servers that share an identity can give one GTID to two transactions, and only their logs show that.
bool ScheduleSpace::can_forget_logs(const World& world, const Topology& topology) const {
  std::set<std::int64_t> ids;
  std::set<std::string_view> uuids;
  const auto is_twin = [&](const Server& server) {
    return !ids.insert(server.instance.globals.number(Variable::server_id)).second ||
           !uuids.insert(server.instance.uuid).second;
  };
  return variation_.reduces && variation_.merges && !variation_.has_faults() && !program_.reads_logs_again &&
         !topology.has_cycle() && !any_server(world, is_twin);
}

void ScheduleSpace::take_over_threads(State& state) {
  World& world = state.run.world;
  const Topology topology(world);
  const bool sees_receivers =
      !variation_.reduces || program_.administers ||
      variation_.faults.intersects({Fault::crash, Fault::power_loss, Fault::cut}) ||
      any_server(world, [](const Server& server) { return server.instance.globals.is_on(Variable::semi_sync_source); });
  const auto is_used = [&](const Server& server) {
    return sees_receivers || topology.has_cycle() || program_.servers[server.id].is_used || server.channels.size() > 1;
  };
  state.forgets_logs = can_forget_logs(world, topology);
  const bool orders_workers = !state.forgets_logs || !variation_.assumes_workers_commute;
  const std::vector<bool> is_watched = with_upstream(world, topology, is_used);
  const std::vector<bool> is_seen = with_upstream(world, topology, [&](const Server& server) {
    return is_used(server) || (orders_workers && has_parallel_applier(server));
  });
  state.postponed.clear();
  state.unordered.clear();
  for (ServerId id = 0; id < world.server_count(); ++id) {
    if (is_seen[id] && !is_watched[id]) state.postponed.push_back(id);
    if (!is_seen[id] && variation_.timing && has_parallel_applier(world.server(id))) state.unordered.push_back(id);
  }
  std::ranges::stable_sort(state.postponed, {}, [&](ServerId id) { return topology.upstream_of(id).size(); });
  for (const ReplicationAction& channel : topology.channels()) {
    for (const Thread kind : {Thread::fetch, Thread::apply}) {
      const ReplicationAction thread{kind, channel.replica, channel.channel};
      if (world.is_held(thread)) continue;
      if (!is_seen[channel.replica]) {
        if (!state.forgets_logs) world.set_held(state.deferred.emplace_back(thread), true);
      } else if (variation_.timing && (kind == Thread::apply || sees_receivers)) {
        if (std::ranges::count(state.paced, thread) == 0) state.paced.push_back(thread);
        play(state, program_.steps_of(world, thread)->hold);
      }
    }
  }
}

/// For the groups that the state's digests have not yet taken in.
void ScheduleSpace::check_workers_commute(const State& state) {
  const World& world = state.run.world;
  for (const ServerId id : state.unordered) {
    const Server& replica = world.server(id);
    const Channel& channel = replica.channels.front();
    const AppendLog<GroupPtr>& groups = world.server(channel.source).binlog.groups;
    for (std::size_t at = state.servers[channel.source].log.size(); at < groups.size(); ++at) {
      if (!has_applied_plainly(replica, channel) || !touches_only_its_keys(*groups[at], replica))
        throw WorkerOrderMatters{};
    }
  }
}

}  // namespace replsim
