// What can happen next in a state.

#include "model/policy/rules.hpp"
#include "model/replication/applier.hpp"
#include "sim/commands/explore/space.hpp"

namespace replsim {
namespace {

using Kind = ScheduleSpace::Action::Kind;
using Thread = ReplicationAction::Kind;

bool is_free(const RunState& state, ClientRef client) {
  const auto open = std::ranges::find(state.clients, client, &OpenClient::client);
  return open == state.clients.end() || (!open->running && open->queued.empty());
}

/// Two caches log a rollback only for what they hold; older and MariaDB's logs, for anything that it cannot undo.
bool may_log_rollback(const World& world, ClientRef client) {
  const Connection* own = world.find_connection(client);
  const Policy& policy = world.server(client.server).instance.policy;
  if (own == nullptr || own->log.transaction_cache.empty()) return false;
  const bool by_rollback_flags =
      policy.is_on(Rule::rollback_logged_by_format) || policy.is_on(Rule::single_transaction_cache);
  return own->log.must_log_rollback || (by_rollback_flags && !own->session.transaction.unsafe_rollback_flags.empty());
}

/// An event that has been round a ring may never stop, and `run` can tell whether it will.
bool has_come_round(const World& world) {
  for (ServerId id = 0; id < world.server_count(); ++id) {
    const AppendLog<GroupPtr>& groups = world.server(id).binlog.groups;
    if (groups.size() > 0 && groups[groups.size() - 1]->trail.hops > world.server_count()) return true;
  }
  return false;
}

}  // namespace

void ScheduleSpace::add_replication(const State& state, std::optional<ServerId> postponed,
                                    std::vector<Action>& actions) const {
  const World& world = state.run.world;
  for (ReplicationAction thread : state.paced) {
    if (postponed ? thread.replica != *postponed : std::ranges::count(state.postponed, thread.replica) > 0) continue;
    const Program::ChannelSteps* steps = program_.channel_steps(world, thread);
    if (steps == nullptr || !world.is_possible(thread)) continue;
    const Server& replica = world.server(thread.replica);
    const Channel& channel = replica.channels[thread.channel];
    const auto at = static_cast<std::uint32_t>(thread.channel);
    if (thread.kind == Thread::fetch || !channel.applier.is_parallel()) {
      actions.push_back({thread.kind == Thread::fetch ? Kind::fetch : Kind::apply, thread.replica, at});
      continue;
    }
    const std::size_t busy = std::max<std::size_t>(entries_with_workers(channel).size(), 1);
    if (busy > steps->workers.size())
      past_limit("workers with transactions at once, in a search", steps->workers.size());
    for (thread.worker = 1; thread.worker <= busy; ++thread.worker) {
      if (world.is_possible(thread))
        actions.push_back({Kind::apply, thread.replica, at, static_cast<std::uint32_t>(thread.worker)});
    }
  }
}

/// A source gives up waiting for acknowledgements only once no receiver is left that could send one.
void ScheduleSpace::add_timeouts(const State& state, std::vector<Action>& actions) const {
  if (std::ranges::count(actions, Kind::fetch, &Action::kind) > 0) return;
  for (ServerId id = 0; id < program_.servers.size(); ++id) {
    const Server& server = state.run.world.server(id);
    const bool gives_up = std::ranges::any_of(server.connections, [&server](const auto& entry) {
      return entry.second.ack_wait && server.wait_timeout(entry.second.session) <= Variation::longest_cut;
    });
    if (gives_up) actions.push_back({Kind::outwait_acknowledgements, id});
  }
}

/// In the order written, so that the first schedule to be tried is the nearest to the script. A connection that waits
/// sends nothing, unless nothing else can happen: its turns then queue, for whatever comes after the phase to let go.
void ScheduleSpace::add_turns(const State& state, std::vector<Action>& actions) const {
  const std::size_t first = actions.size();
  for (std::uint32_t thread = 0; thread < state.turns.size(); ++thread) {
    if (next_turn(state, thread) != nullptr) actions.push_back({Kind::turn, thread});
  }
  const auto turns = [&] { return std::span(actions).subspan(first); };
  std::ranges::sort(turns(), {}, [&](Action action) { return next_turn(state, action.who)->steps.front(); });
  if (!variation_.orders && !turns().empty()) return actions.resize(first + 1);
  const auto client_of = [&](Action action) { return program_.clients[next_turn(state, action.who)->client].client; };
  const auto must_queue = [&](Action action) {
    return action.kind == Kind::turn && !is_free(state.run, client_of(action));
  };
  if (std::ranges::all_of(actions, must_queue)) return;
  std::erase_if(actions, must_queue);
  for (std::size_t at = first, end = actions.size(); variation_.rollback_race && at < end; ++at) {
    if (next_turn(state, actions[at].who)->rolls_back && may_log_rollback(state.run.world, client_of(actions[at])))
      actions.push_back({Kind::held_rollback, actions[at].who});
  }
}

/// BEGIN on an idle connection reads and writes nothing that anything else can, so it may as well come first.
bool ScheduleSpace::is_independent(const State& state, Action action) const {
  const Program::Turn* turn = action.kind == Kind::turn ? next_turn(state, action.who) : nullptr;
  if (turn == nullptr || !turn->begins || variation_.has_faults() || program_.administers) return false;
  const Connection* own = state.run.world.find_connection(program_.clients[turn->client].client);
  return own != nullptr && !own->is_busy() && !own->session.in_active_transaction() &&
         own->session.locked_tables.empty() && own->log.transaction_cache.empty();
}

std::vector<ScheduleSpace::Action> ScheduleSpace::actions(const State& state) const {
  std::vector<Action> actions;
  const World& world = state.run.world;
  if (state.is_over || has_come_round(world)) return actions;
  add_replication(state, std::nullopt, actions);
  add_timeouts(state, actions);
  for (std::uint32_t at = 0; at < program_.clients.size(); ++at) {
    const Connection* own = world.find_connection(program_.clients[at].client);
    if (own != nullptr && own->session.rollback_hold == RollbackHold::reached)
      actions.push_back({Kind::release_rollback, at});
  }
  add_turns(state, actions);
  const auto independent = std::ranges::find_if(actions, [&](Action action) { return is_independent(state, action); });
  if (variation_.reduces && independent != actions.end()) return {*independent};
  const auto is_replication = [](Action action) {
    return action.kind == Kind::fetch || action.kind == Kind::apply || action.kind == Kind::outwait_acknowledgements;
  };
  bool may_close = !program_.phases[state.phase].closing.empty() && std::ranges::all_of(actions, is_replication);
  for (std::size_t thread = 0; thread < state.turns.size(); ++thread) may_close &= next_turn(state, thread) == nullptr;
  const std::size_t others = actions.size();
  for (const ServerId replica : state.postponed) {
    if (actions.size() == others && (others == 0 || may_close)) add_replication(state, replica, actions);
  }
  if (actions.size() == others && (others == 0 || may_close)) actions.push_back({Kind::end_phase});
  add_faults(state, actions);
  return actions;
}

}  // namespace replsim
