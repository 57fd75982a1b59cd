// The faults that a search puts in, and how clients and the rest of the script take them.

#include "sim/commands/explore/space.hpp"

namespace replsim {
namespace {

using Kind = ScheduleSpace::Action::Kind;
using Fault = Variation::Fault;

}  // namespace

void ScheduleSpace::add_faults(const State& state, std::vector<Action>& actions) const {
  if (!variation_.has_faults() || state.faults >= variation_.most_faults) return;
  const World& world = state.run.world;
  for (ServerId id = 0; id < program_.servers.size(); ++id) {
    if (!world.server(id).is_running) continue;
    if (variation_.faults.has(Fault::crash)) actions.push_back({Kind::crash, id});
    if (variation_.faults.has(Fault::power_loss)) actions.push_back({Kind::power_loss, id});
    for (std::uint32_t at = 0; variation_.faults.has(Fault::cut) && at < world.server(id).channels.size(); ++at) {
      if (world.is_reachable(world.server(id).channels[at].source, id)) actions.push_back({Kind::cut, id, at});
    }
  }
  for (const OpenClient& open : state.run.clients) {
    const auto known = std::ranges::find(program_.clients, open.client, &Program::ClientSteps::client);
    if (variation_.faults.has(Fault::disconnect) && known != program_.clients.end())
      actions.push_back({Kind::disconnect, static_cast<std::uint32_t>(known - program_.clients.begin())});
  }
}

/// A client gives up the transaction that it was in, and all that it had yet to do if it had temporary tables. Returns
/// the statements that set up its next connection like the last.
Schedule ScheduleSpace::lose_connection(State& state, std::uint32_t client) const {
  const Program::ClientSteps& own = program_.clients[client];
  const Connection* connection = state.run.world.find_connection(own.client);
  if (connection == nullptr) return {};
  if (connection->session.in_active_transaction()) state.abandoned.emplace(client, Abandoned::transaction);
  if (!connection->session.temporary_tables.empty()) state.abandoned[client] = Abandoned::phase;
  Schedule setup = own.setup;
  std::erase_if(setup, [&state](StepId step) { return std::ranges::count(state.schedule, step) == 0; });
  return setup;
}

void ScheduleSpace::halt(State& state, ServerId id, StepId how) {
  Schedule restart{program_.servers[id].start};
  for (std::uint32_t client = 0; client < program_.clients.size(); ++client) {
    if (program_.clients[client].client.server == id)
      std::ranges::copy(lose_connection(state, client), std::back_inserter(restart));
  }
  play(state, how);
  if (variation_.failover.empty() || !state.run.world.has_replicas(id)) {
    for (const StepId step : restart) play(state, step);
    return;
  }
  play(state, program_.servers[id].failover);
  state.deposed.push_back(id);
}

void ScheduleSpace::disconnect(State& state, std::uint32_t client) {
  const Schedule setup = lose_connection(state, client);
  play(state, program_.clients[client].disconnect);
  for (const StepId step : setup) play(state, step);
}

/// Whether it is the script's own way to stop or replace a server, which the search has done sooner.
bool ScheduleSpace::is_moot(const State& state, StepId step) const {
  if (state.deposed.empty()) return false;
  const auto* power = directive_of<Power>(program_.scenario.steps[step]);
  const auto* failover = directive_of<Failover>(program_.scenario.steps[step]);
  if (failover == nullptr && (power == nullptr || power->kind == Power::Kind::start)) return false;
  return std::ranges::count(state.deposed,
                            program_.scenario.server_named(failover != nullptr ? failover->server : power->server)) > 0;
}

void ScheduleSpace::cut(State& state, Action action) {
  const ServerId source = state.run.world.server(action.who).channels[action.channel].source;
  const Program::LinkSteps& link = program_.servers[action.who].links[source];
  state.heals.push_back(link.heal);
  play(state, link.cut);
}

/// That a statement lost its server or connection to the search's own fault is no violation, whatever the script
/// expected of it.
Schedule ScheduleSpace::excusing_lost_statements(const Schedule& schedule, const RunReport& run) const {
  const std::vector<const StepReport*> results = program_.results_of(schedule, run);
  Schedule excused;
  bool is_lost = false;
  for (std::size_t at = 0; at < schedule.size(); ++at) {
    const auto* expectation = directive_of<Expectation>(program_.scenario.steps[schedule[at]]);
    if (!is_lost || expectation == nullptr || !expectation->is_about_statement()) excused.push_back(schedule[at]);
    if (results[at] == nullptr) continue;
    const ErrorCode error = results[at]->details ? results[at]->details->error.code : ErrorCode::none;
    is_lost = error == ErrorCode::connection_lost || error == ErrorCode::cannot_connect;
    if (is_lost) excused.push_back(program_.expect_error);
  }
  return excused;
}

}  // namespace replsim
