// Semi-synchronous replication. A statement that has logged something waits until enough receivers have it: before its
// engine commit under AFTER_SYNC, and after it under AFTER_COMMIT.

#include "model/cluster/world.hpp"

namespace replsim {

void Server::finish_commit(Connection& client) {
  CommitPipeline(instance, client.session, client.log.commit, binlog).finish();
}

std::optional<Outcome> Server::answer(Connection& client, Outcome outcome) {
  if (std::exchange(client.has_logged, false) && awaits_acknowledgements(instance, binlog)) {
    client.ack_wait = AckWait{binlog.groups.size(), std::move(outcome)};
    client.session.running.wait = WaitReason::acknowledgements;
    return std::nullopt;
  }
  client.session.running.wait = WaitReason::none;
  finish_commit(client);
  return outcome;
}

bool World::has_acknowledgements(ServerId source, std::size_t groups) const {
  std::int64_t count = 0;
  for (const Cow<Server>& replica : servers_) {
    for (const Channel& channel : replica->channels) {
      const std::optional<DumpThread>& dump_thread = channel.receiver.dump_thread;
      if (channel.source == source && channel.receiver.acknowledges && dump_thread && dump_thread->next_group >= groups)
        ++count;
    }
  }
  return count >= server(source).instance.globals.number(Variable::semi_sync_count);
}

bool World::can_resume(ClientRef client) const {
  const Server& host = server(client.server);
  const std::optional<AckWait>& wait = connection(client).ack_wait;
  if (!wait) return host.can_resume(connection(client));
  return wait->is_given_up || !awaits_acknowledgements(host.instance, host.binlog) ||
         has_acknowledgements(client.server, wait->groups);
}

}  // namespace replsim
