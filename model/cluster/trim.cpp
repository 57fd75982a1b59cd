// Keeps the memory of a long-lived world flat.
#include <algorithm>

#include "model/cluster/world.hpp"

namespace replsim {
namespace {

constexpr StepId no_step = ~StepId{0};

StepId first_step_of(const Group& group) { return group.events.empty() ? group.ended_at : group.events.front().step; }

void forget_history(Server& server, StepId horizon) {
  server.applied_steps.remove_if([horizon](StepId step) { return step < horizon; });
  server.unapplied_events.remove_if([horizon](const UnappliedEvent& one) { return one.group->ended_at < horizon; });
  server.binlog.omissions.remove_if([horizon](const Omission& one) { return one.step < horizon; });
  server.instance.error_log.remove_if([horizon](const ErrorLogLine& one) { return one.step < horizon; });
  Store& store = server.instance.store;
  for (const auto& entry : store.tables()) store.table(entry.first).forget_history(horizon);
  server.flush_engine();  // as beginning a log file does
}

}  // namespace

/// Zero where that is not known.
StepId World::first_unapplied_step(const Channel& channel) const {
  const auto queued = std::ranges::find(channel.relay_log, RelayEntry::Kind::group, &RelayEntry::kind);
  if (queued != channel.relay_log.end()) return first_step_of(*queued->group);
  const Binlog& log = server(channel.source).binlog;
  const LogPosition position = channel.receiver.position;
  const LogFile* file = log.find_file(position.file);
  if (channel.is_astray || file == nullptr) return 0;
  std::size_t next = file->first_group;
  while (next < log.end_of(*file) && log.groups[next]->end_offset <= position.offset) ++next;
  return next < log.groups.size() ? first_step_of(*log.groups[next]) : no_step;
}

void World::trim_log(ServerId id) {
  Binlog& log = edit(id).binlog;
  if (log.files.empty()) return;
  const auto is_needed = [&](const LogFile& file) {
    const std::size_t end = log.end_of(file);
    return end > file.first_group && log.groups[end - 1]->ended_at >= horizon_;
  };
  std::uint32_t kept = std::find_if(log.files.begin(), log.files.end() - 1, is_needed)->number;
  for (const Cow<Server>& replica : servers_) {
    for (const Channel& channel : replica->channels) {
      if (channel.source == id) kept = std::min(kept, channel.applier.position.file);
    }
  }
  log.purge_to(kept);
  log.expired_through = log.first_kept();
  log.groups.forget_before(log.first_kept());
}

void World::trim(StepId before) {
  for (const Cow<Server>& replica : servers_) {
    for (const Channel& channel : replica->channels) before = std::min(before, first_unapplied_step(channel));
  }
  const bool moves = before > horizon_;
  horizon_ = std::max(horizon_, before);
  for (ServerId id = 0; id < server_count(); ++id) {
    if (moves) forget_history(edit(id), horizon_);
    if (!server(id).is_running) continue;
    edit(id).rotate_log(*this);
    if (moves) trim_log(id);
  }
}

}  // namespace replsim
