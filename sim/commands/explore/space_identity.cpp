// When two states of a search are the same.
//
// A server's fingerprint covers what plain statements change. Before anything else is done, the whole state is hashed
// into `history`, so that two states can then merge only if they did the same thing in the same state. A statement
// that waits in mid-work is treated likewise until none does, since its frames are no part of the fingerprint.

#include "model/cluster/server_state.hpp"
#include "sim/commands/explore/space.hpp"

namespace replsim {
namespace {

using Kind = ScheduleSpace::Action::Kind;

bool has_hidden_waits(const World& world) {
  for (ServerId id = 0; id < world.server_count(); ++id) {
    if (has_hidden_waits(world.server(id))) return true;
  }
  return false;
}

}  // namespace

bool ScheduleSpace::is_opaque(const State& state, Action action) const {
  switch (action.kind) {
    case Kind::turn:
    case Kind::held_rollback: {
      const Program::Turn& turn = *next_turn(state, action.who);
      const Connection* own = state.run.world.find_connection(program_.clients[turn.client].client);
      return !turn.is_plain || (own != nullptr && own->is_busy());  // a queue is no part of the fingerprint
    }
    case Kind::release_rollback:
    case Kind::fetch: return false;
    case Kind::apply: {
      const std::deque<RelayEntry>& log = state.run.world.server(action.who).channels[action.channel].relay_log;
      const auto next = std::ranges::find(log, RelayEntry::Kind::group, &RelayEntry::kind);
      return next == log.end() || next->group->ending == Group::Ending::none;
    }
    default: return true;
  }
}

void ScheduleSpace::apply(State& state, Action action) {
  const auto mix_into = [&](Fingerprint& memory, Fingerprint before) {
    writer_.add(before, action.kind, action.who, action.channel, action.worker);
    memory = writer_.take();
  };
  const Fingerprint before = state.identity;
  if (is_opaque(state, action)) mix_into(state.history, before);
  const std::uint64_t waits = state.run.world.waits_begun();
  play_action(state, action);
  if (!has_hidden_waits(state.run.world)) {
    state.waits = {};
  } else if (state.run.world.waits_begun() != waits) {
    mix_into(state.waits, before);
  }
  identify(state);
}

void ScheduleSpace::identify(State& state) {
  const World& world = state.run.world;
  const auto is_deferred = [&state](ServerId id) {
    return std::ranges::count(state.deferred, id, &ReplicationAction::replica) == 2;
  };
  for (ServerId id = 0; id < world.server_count(); ++id) {
    auto& [hashed, hash] = state.logs[id];
    for (const AppendLog<GroupPtr>& groups = world.server(id).binlog.groups; hashed < groups.size(); ++hashed) {
      writer_.add(hash);
      write_state(writer_, *groups[hashed]);
      if (program_.has_workers) writer_.add(groups[hashed]->last_committed);
      hash = writer_.take();
    }
  }
  writer_.add(state.phase, state.faults, state.is_void, state.history, state.waits, state.outcomes);
  for (const std::uint32_t turns : state.turns) writer_.add(turns);
  for (const OpenClient& own : state.run.clients) {
    const auto is_ahead = [&own](const OpenClient& other) { return other.running && other.ticket < own.ticket; };
    writer_.add(own.client.server, own.client.connection, own.running,
                own.running ? std::ranges::count_if(state.run.clients, is_ahead) : 0);
  }
  for (ServerId id = 0; id < world.server_count(); ++id) {
    writer_.add(state.logs[id].second);
    if (!is_deferred(id)) write_state(writer_, world.server(id));
    if (!program_.has_workers) continue;
    for (const auto& entry : world.server(id).connections) writer_.add(entry.second.log.last_committed);
  }
  state.identity = writer_.take();
}

/// Adding makes the order in which statements ended no matter.
void ScheduleSpace::note_outcome() {
  const Fingerprint added = writer_.take();
  playing_->outcomes.low += added.low;
  playing_->outcomes.high += added.high;
}

/// What a statement gave matters later only to .expect lines.
void ScheduleSpace::finished(StepId step, ServerId /*server*/, Outcome outcome) {
  if (!program_.expects) return;
  const bool was_waiting = step != playing_->schedule.back();
  writer_.add(step, was_waiting, outcome.error.code, outcome.result.affected, outcome.warnings.size());
  for (const Condition& warning : outcome.warnings) writer_.add(warning.code);
  for (const Row& row : outcome.result.rows ? outcome.result.rows->rows : std::vector<Row>{}) write_state(writer_, row);
  note_outcome();
}

}  // namespace replsim
