// When two states of a search are the same.
//
// A server's fingerprint covers what plain statements change. Before anything else is done, the whole state is hashed
// into `history`, so that two states can then merge only if they did the same thing in the same state. A statement
// that waits in mid-work is treated likewise until none does, since its frames are no part of the fingerprint.

#include "model/cluster/server_fingerprint.hpp"
#include "sim/commands/explore/space.hpp"

namespace replsim {
namespace {

using Kind = ScheduleSpace::Action::Kind;

/// The first group of that server's log that some replica has yet to apply.
std::size_t first_unapplied(const World& world, ServerId source) {
  std::size_t first = world.server(source).binlog.groups.size();
  for (ServerId id = 0; id < world.server_count(); ++id) {
    for (const Channel& channel : world.server(id).channels) {
      if (channel.source != source) continue;
      const auto waiting =
          std::ranges::find_if(channel.relay_log, [](const RelayEntry& entry) { return entry.group != nullptr; });
      const std::optional<DumpThread>& dump_thread = channel.receiver.dump_thread;
      first = std::min(first, waiting != channel.relay_log.end() ? waiting->origin.index
                              : dump_thread                      ? dump_thread->next_group
                                                                 : 0);
    }
  }
  return first;
}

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
      const RelayLog& log = state.run.world.server(action.who).channels[action.channel].relay_log;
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
  if (action.kind != Kind::end_phase) check_workers_commute(state);
  if (!has_hidden_waits(state.run.world)) {
    state.waits = {};
  } else if (state.run.world.waits_begun() != waits) {
    mix_into(state.waits, before);
  }
  identify(state);
}

void ScheduleSpace::update_digests(State& state) {
  const World& world = state.run.world;
  const bool with_dependencies =
      program_.has_workers && !(state.forgets_logs && state.paced.empty() && variation_.assumes_workers_commute);
  for (ServerId id = 0; id < world.server_count(); ++id) {
    const Server& server = world.server(id);
    ServerDigest& digest = state.servers[id];
    digest.log.update(server.binlog, state.forgets_logs ? first_unapplied(world, id) : 0, with_dependencies, writer_);
    if (std::exchange(digest.revision, server.revision) == server.revision) continue;
    if (std::ranges::count(state.deferred, id, &ReplicationAction::replica) != 2) write_state(writer_, server);
    for (const auto& entry : server.connections) {
      if (with_dependencies) writer_.add(entry.second.log.commit.last_committed);
    }
    digest.rest = writer_.take();
  }
}

void ScheduleSpace::identify(State& state) {
  update_digests(state);
  writer_.add(state.phase, state.faults, state.is_void, state.history, state.waits, state.outcomes);
  for (const std::uint32_t turns : state.turns) writer_.add(turns);
  for (const OpenClient& own : state.run.clients) {
    const auto is_ahead = [&own](const OpenClient& other) { return other.running && other.ticket < own.ticket; };
    writer_.add(own.client.server, own.client.connection, own.running,
                own.running ? std::ranges::count_if(state.run.clients, is_ahead) : 0);
  }
  for (const ServerDigest& digest : state.servers) {
    digest.log.write_state(writer_);
    writer_.add(digest.rest);
  }
  state.identity = writer_.take();
}

/// Adding makes the order in which statements ended no matter.
void ScheduleSpace::note_outcome() { playing_->outcomes += writer_.take(); }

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
