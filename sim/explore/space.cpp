// Which actions a state has, and what they do. space_identity.cpp says when two states are the same.

#include "sim/explore/space.hpp"

#include "model/policy/rules.hpp"
#include "model/replication/applier.hpp"
#include "sim/run/runner.hpp"

namespace replsim {
namespace {

using Kind = ScheduleSpace::Action::Kind;
using Thread = ReplicationAction::Kind;
using Fault = Variation::Fault;

constexpr std::size_t longest_schedule = 100'000;

const Connection* connection_of(const World& world, ClientRef client) {
  const auto& connections = world.server(client.server).connections;
  const auto found = connections.find(client.connection);
  return found == connections.end() ? nullptr : &found->second;
}

bool is_free(const Stage& stage, ClientRef client) {
  const auto open = std::ranges::find(stage.clients, client, &OpenClient::client);
  return open == stage.clients.end() || (!open->running && open->queued.empty());
}

/// Two caches log a rollback only for what they hold; older and MariaDB's logs, for anything that it cannot undo.
bool may_log_rollback(const World& world, ClientRef client) {
  const Connection* own = connection_of(world, client);
  const Policy& policy = world.server(client.server).instance.policy;
  if (own == nullptr || own->log.transaction_cache.empty()) return false;
  const bool by_residue = policy.is_on(Rule::rollback_logged_by_format) || policy.is_on(Rule::single_transaction_cache);
  return own->log.must_log_rollback || (by_residue && !own->session.transaction.residues.empty());
}

/// An event that has been round a ring may never stop, and `run` can tell whether it will.
bool has_come_round(const World& world) {
  for (ServerId id = 0; id < world.server_count(); ++id) {
    const AppendLog<GroupPtr>& groups = world.server(id).binlog.groups;
    if (groups.size() > 0 && groups[groups.size() - 1]->trail.hops > world.server_count()) return true;
  }
  return false;
}

/// Null for a channel that has gone, or that only another schedule than the written one makes.
const Program::ChannelSteps* channel_steps(const Program& program, const World& world,
                                           const ReplicationAction& thread) {
  const std::vector<Channel>& channels = world.server(thread.replica).channels;
  if (thread.channel >= channels.size()) return nullptr;
  const auto& known = program.servers[thread.replica].channels;
  const auto found = known.find(channels[thread.channel].name);
  return found == known.end() ? nullptr : &found->second;
}

const Program::ThreadSteps* steps_of(const Program& program, const World& world, const ReplicationAction& thread) {
  const Program::ChannelSteps* steps = channel_steps(program, world, thread);
  return steps == nullptr ? nullptr : &steps->threads[static_cast<std::size_t>(thread.kind)];
}

}  // namespace

ScheduleSpace::ScheduleSpace(const Program& program, const Overrides& overrides, Variation variation,
                             OpenOrders& open_orders)
    : program_(program),
      overrides_(overrides),
      variation_(std::move(variation)),
      open_orders_(open_orders),
      parsed_(program.scenario),
      performance_(program.scenario, overrides, start_world(program.scenario, overrides), parsed_, *this, step_) {}

ScheduleSpace::State ScheduleSpace::start(const Schedule& premises) {
  State state{{start_world(program_.scenario, overrides_)}};
  state.logs.resize(program_.servers.size());
  for (const StepId step : premises) play(state, step);
  begin_phase(state);
  identify(state);
  return state;
}

const Program::Turn* ScheduleSpace::next_turn(const State& state, std::size_t thread) const {
  const Program::Thread& turns = program_.phases[state.phase].threads[thread];
  return state.turns[thread] < turns.size() ? &turns[state.turns[thread]] : nullptr;
}

void ScheduleSpace::add_replication(const State& state, std::vector<Action>& actions) const {
  const World& world = state.stage.world;
  for (ReplicationAction thread : state.paced) {
    const Program::ChannelSteps* steps = channel_steps(program_, world, thread);
    if (steps == nullptr || !world.is_possible(thread)) continue;
    const Server& replica = world.server(thread.replica);
    const Channel& channel = replica.channels[thread.channel];
    const auto at = static_cast<std::uint32_t>(thread.channel);
    if (thread.kind == Thread::fetch || !channel.applier.is_parallel()) {
      actions.push_back({thread.kind == Thread::fetch ? Kind::fetch : Kind::apply, thread.replica, at});
      continue;
    }
    const std::size_t busy = std::max<std::size_t>(entries_with_workers(channel, replica.instance.store).size(), 1);
    if (busy > steps->workers.size())
      past_limit("workers with transactions at once, in a search", steps->workers.size());
    for (thread.worker = 1; thread.worker <= busy; ++thread.worker) {
      if (world.is_possible(thread))
        actions.push_back({Kind::apply, thread.replica, at, static_cast<std::uint32_t>(thread.worker)});
    }
  }
}

/// A source gives up waiting for acknowledgements only once a cut has left no receiver that could still send one.
void ScheduleSpace::add_timeouts(const State& state, std::vector<Action>& actions) const {
  if (state.heals.empty() || std::ranges::count(actions, Kind::fetch, &Action::kind) > 0) return;
  for (ServerId id = 0; id < program_.servers.size(); ++id) {
    const Server& server = state.stage.world.server(id);
    const bool gives_up = std::ranges::any_of(server.connections, [&server](const auto& entry) {
      return entry.second.ack_wait && server.patience(entry.second.session) <= Variation::longest_cut;
    });
    if (gives_up) actions.push_back({Kind::outwait_acknowledgements, id});
  }
}

/// In the order written, so that the first schedule to be tried is the nearest to the script.
void ScheduleSpace::add_turns(const State& state, std::vector<Action>& actions) const {
  const std::size_t first = actions.size();
  for (std::uint32_t thread = 0; thread < state.turns.size(); ++thread) {
    if (next_turn(state, thread) != nullptr) actions.push_back({Kind::turn, thread});
  }
  const auto turns = [&] { return std::span(actions).subspan(first); };
  std::ranges::sort(turns(), {}, [&](Action action) { return next_turn(state, action.who)->steps.front(); });
  if (!variation_.orders && !turns().empty()) return actions.resize(first + 1);
  const auto client_of = [&](Action action) { return program_.clients[next_turn(state, action.who)->client].client; };
  std::erase_if(actions,
                [&](Action action) { return action.kind == Kind::turn && !is_free(state.stage, client_of(action)); });
  for (std::size_t at = first, end = actions.size(); variation_.rollback_race && at < end; ++at) {
    if (next_turn(state, actions[at].who)->rolls_back && may_log_rollback(state.stage.world, client_of(actions[at])))
      actions.push_back({Kind::held_rollback, actions[at].who});
  }
}

void ScheduleSpace::add_faults(const State& state, std::vector<Action>& actions) const {
  if (!variation_.has_faults() || state.faults >= variation_.most_faults) return;
  const World& world = state.stage.world;
  for (ServerId id = 0; id < program_.servers.size(); ++id) {
    if (!world.server(id).is_running) continue;
    if (variation_.faults.has(Fault::crash)) actions.push_back({Kind::crash, id});
    if (variation_.faults.has(Fault::power_loss)) actions.push_back({Kind::power_loss, id});
    for (std::uint32_t at = 0; variation_.faults.has(Fault::cut) && at < world.server(id).channels.size(); ++at) {
      if (world.is_reachable(world.server(id).channels[at].source, id)) actions.push_back({Kind::cut, id, at});
    }
  }
  for (const OpenClient& open : state.stage.clients) {
    const auto known = std::ranges::find(program_.clients, open.client, &Program::ClientSteps::client);
    if (variation_.faults.has(Fault::disconnect) && known != program_.clients.end())
      actions.push_back({Kind::disconnect, static_cast<std::uint32_t>(known - program_.clients.begin())});
  }
}

/// BEGIN on an idle connection reads and writes nothing that anything else can, so it may as well come first.
bool ScheduleSpace::is_independent(const State& state, Action action) const {
  const Program::Turn* turn = action.kind == Kind::turn ? next_turn(state, action.who) : nullptr;
  if (turn == nullptr || !turn->begins || variation_.has_faults() || program_.administers) return false;
  const Connection* own = connection_of(state.stage.world, program_.clients[turn->client].client);
  return own != nullptr && !own->is_busy() && !own->session.in_active_transaction() &&
         own->session.locked_tables.empty() && own->log.transaction_cache.empty();
}

std::vector<ScheduleSpace::Action> ScheduleSpace::actions(const State& state) const {
  std::vector<Action> actions;
  const World& world = state.stage.world;
  if (state.is_over || has_come_round(world)) return actions;
  add_replication(state, actions);
  add_timeouts(state, actions);
  for (std::uint32_t at = 0; at < program_.clients.size(); ++at) {
    const Connection* own = connection_of(world, program_.clients[at].client);
    if (own != nullptr && own->session.rollback_hold == RollbackHold::reached)
      actions.push_back({Kind::release_rollback, at});
  }
  add_turns(state, actions);
  const auto independent = std::ranges::find_if(actions, [&](Action action) { return is_independent(state, action); });
  if (variation_.reduces && independent != actions.end()) return {*independent};
  const auto is_replication = [](Action action) { return action.kind == Kind::fetch || action.kind == Kind::apply; };
  bool may_close = !program_.phases[state.phase].closing.empty() && std::ranges::all_of(actions, is_replication);
  for (std::size_t thread = 0; thread < state.turns.size(); ++thread) may_close &= next_turn(state, thread) == nullptr;
  if (actions.empty() || may_close) actions.push_back({Kind::end_phase});
  add_faults(state, actions);
  return actions;
}

void ScheduleSpace::play(State& state, StepId step) {
  state.schedule.push_back(step);
  playing_ = &state;
  try {
    if (state.schedule.size() > longest_schedule) past_limit("steps in a schedule", longest_schedule);
    const std::size_t troubles = performance_.play_on(state.stage, step);
    if (troubles > 0 && program_.expects) {
      writer_.add(step, troubles);
      note_outcome();
    }
  } catch (const Refusal& refusal) {
    const Place place =
        program_.scenario.sources.locate(refusal.position()).value_or(program_.scenario.place_of(step_));
    throw Uncovered{diagnostic_of(refusal, place), state.schedule};
  }
}

void ScheduleSpace::play_action(State& state, Action action) {
  const auto play_turn = [&] {
    const Program::Turn& turn = *next_turn(state, action.who);
    ++state.turns[action.who];
    // A fault may have closed the connection already.
    const bool is_gone = program_.scenario.steps[turn.steps.front()].directive &&
                         state.stage.find(program_.clients[turn.client].client) == nullptr;
    for (const StepId step : is_gone ? Schedule{} : turn.steps) play(state, step);
  };
  const auto channel = [&]() -> const Program::ChannelSteps& {
    return *channel_steps(program_, state.stage.world, {Thread::apply, action.who, action.channel});
  };
  state.faults += action.kind >= Kind::crash ? 1 : 0;
  switch (action.kind) {
    case Kind::turn: return play_turn();
    case Kind::held_rollback:
      play(state, program_.clients[next_turn(state, action.who)->client].hold);
      return play_turn();
    case Kind::release_rollback: return play(state, program_.clients[action.who].release);
    case Kind::fetch: return play(state, channel().threads[0].step);
    case Kind::apply:
      return play(state, action.worker > 0 ? channel().workers[action.worker - 1] : channel().threads[1].step);
    case Kind::outwait_acknowledgements: return play(state, program_.servers[action.who].outwait_acknowledgements);
    case Kind::cut: return cut(state, action);
    case Kind::crash: return halt(state, action.who, program_.servers[action.who].crash);
    case Kind::power_loss: return halt(state, action.who, program_.servers[action.who].power_loss);
    case Kind::disconnect: return play(state, program_.clients[action.who].disconnect);
    case Kind::end_phase: return end_phase(state);
  }
}

void ScheduleSpace::halt(State& state, ServerId id, StepId how) {
  play(state, how);
  const bool promotes = !variation_.failover.empty() && state.stage.world.has_replicas(id);
  play(state, promotes ? program_.servers[id].failover : program_.servers[id].start);
}

void ScheduleSpace::cut(State& state, Action action) {
  const ServerId source = state.stage.world.server(action.who).channels[action.channel].source;
  const Program::LinkSteps& link = program_.servers[action.who].links[source];
  state.heals.push_back(link.heal);
  play(state, link.cut);
}

/// Opening the connections first makes their ids, and the order in which they close, the same in every schedule.
void ScheduleSpace::begin_phase(State& state) {
  const Program::Phase& phase = program_.phases[state.phase];
  state.is_over = phase.threads.empty();
  state.turns.assign(phase.threads.size(), 0);
  if (state.is_over) return;
  for (const StepId step : phase.fixed) play(state, step);
  for (const Program::Thread& thread : phase.threads) {
    const Program::ClientSteps& own = program_.clients[thread.front().client];
    if (phase.threads.size() > 1 && state.stage.find(own.client) == nullptr &&
        state.stage.world.server(own.client.server).is_running)
      play(state, own.open);
  }
  take_over_threads(state);
}

/// The reduction. A replica with one source and one worker, that no thread uses and that feeds none that is used, ends
/// the same whenever it applies. A receiver can be told from its applier only by administering them, by a fault, or by
/// its acknowledgements.
void ScheduleSpace::take_over_threads(State& state) {
  World& world = state.stage.world;
  const Topology topology(world);
  bool sees_receivers = !variation_.reduces || program_.administers ||
                        variation_.faults.intersects({Fault::crash, Fault::power_loss, Fault::cut});
  for (ServerId id = 0; id < world.server_count(); ++id)
    sees_receivers |= world.server(id).instance.globals.is_on(Variable::semi_sync_source);
  std::vector<bool> is_seen(world.server_count(), sees_receivers || topology.has_cycle());
  for (ServerId id = 0; id < world.server_count(); ++id) {
    const std::vector<Channel>& channels = world.server(id).channels;
    if (!program_.servers[id].is_used &&
        (channels.empty() || (channels.size() == 1 && !channels.front().applier.is_parallel())))
      continue;
    is_seen[id] = true;
    for (const ServerId upstream : topology.upstream_of(id)) is_seen[upstream] = true;
  }
  for (const ReplicationAction& channel : topology.channels()) {
    const Channel& own = world.server(channel.replica).channels[channel.channel];
    const std::array were_held{own.receiver.held, own.applier.held};
    for (const Thread kind : {Thread::fetch, Thread::apply}) {
      const ReplicationAction thread{kind, channel.replica, channel.channel};
      if (were_held[static_cast<std::size_t>(kind)] || steps_of(program_, world, thread) == nullptr) continue;
      if (!is_seen[channel.replica]) {
        world.set_held(state.deferred.emplace_back(thread), true);
      } else if (variation_.timing && (kind == Thread::apply || sees_receivers)) {
        play(state, steps_of(program_, world, state.paced.emplace_back(thread))->hold);
      }
    }
  }
}

void ScheduleSpace::end_phase(State& state) {
  // Those that are left belong to connections that are waiting, and queue.
  for (std::uint32_t thread = 0; thread < state.turns.size(); ++thread) {
    while (next_turn(state, thread) != nullptr) play_action(state, {Kind::turn, thread});
  }
  for (const StepId step : program_.phases[state.phase].closing) play(state, step);
  for (const StepId step : std::exchange(state.heals, {})) play(state, step);
  for (const ReplicationAction& thread : std::exchange(state.paced, {})) {
    if (const Program::ThreadSteps* steps = steps_of(program_, state.stage.world, thread)) play(state, steps->release);
  }
  ++state.phase;
  const std::vector<ReplicationAction> deferred = std::exchange(state.deferred, {});
  if (!program_.phases[state.phase].threads.empty()) {
    for (const ReplicationAction& thread : deferred) state.stage.world.set_held(thread, false);
  }
  begin_phase(state);
}

Schedule ScheduleSpace::State::completed(const Program& program) const {
  Schedule whole = schedule;
  const auto append = [&whole](const Schedule& steps) { whole.insert(whole.end(), steps.begin(), steps.end()); };
  append(heals);
  for (const ReplicationAction& thread : paced) {
    if (const Program::ThreadSteps* steps = steps_of(program, stage.world, thread)) whole.push_back(steps->release);
  }
  for (std::size_t at = phase; at < program.phases.size(); ++at) {
    const Program::Phase& own = program.phases[at];
    const bool has_begun = at == phase && !is_over;
    if (!has_begun) append(own.fixed);
    for (std::size_t thread = 0; thread < own.threads.size(); ++thread) {
      for (const Program::Turn& turn : std::span(own.threads[thread]).subspan(has_begun ? turns[thread] : 0))
        append(turn.steps);
    }
    append(own.closing);
  }
  return whole;
}

RunReport ScheduleSpace::judge(const State& state) const {
  const Schedule schedule = state.completed(program_);
  RunReport report = run_scenario(program_.scenario_of(schedule), overrides_);
  if (report.refusal) throw Uncovered{*report.refusal, schedule};
  for (ServerId id = 0; id < open_orders_.size(); ++id) {
    if (report.world.server(id).instance.has_read_in_open_order) open_orders_[id] = true;
  }
  return report;
}

}  // namespace replsim
