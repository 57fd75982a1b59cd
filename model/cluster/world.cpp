#include "model/cluster/world.hpp"

namespace replsim {
namespace {

constexpr Microseconds time_per_statement = 1000;

/// What keeps a receiver from starting, if anything does.
Condition handshake(const Server& source, const Server& replica, bool by_gtid) {
  const Settings& theirs = source.instance.globals;
  const Settings& ours = replica.instance.globals;
  if (theirs.number(Variable::server_id) == ours.number(Variable::server_id))
    return {ErrorCode::receiver_fatal, "The source and the replica have the same server_id"};
  if (source.instance.uuid == replica.instance.uuid)
    return {ErrorCode::receiver_fatal, "The source and the replica have the same server_uuid"};
  if (theirs.is_on(Variable::gtid_mode) != ours.is_on(Variable::gtid_mode))
    return {ErrorCode::receiver_fatal, "gtid_mode is ON on only one of the source and the replica"};
  if (!theirs.is_on(Variable::log_bin)) return {ErrorCode::source_log_unreadable, "The source has no binary log"};
  if (by_gtid && !source.binlog.purged.without(replica.binlog.executed).to_string().empty()) {
    return {ErrorCode::source_log_unreadable, "The source has purged transactions that the replica lacks"};
  }
  return {};
}

}  // namespace

ServerId World::add_server(Server server) {
  server.boot();
  server.instance.clock = clock_;
  servers_.emplace_back(std::move(server));
  return servers_.size() - 1;
}

void World::link(ServerId source, ServerId replica, std::string channel, bool by_file) {
  const bool by_gtid = !by_file && server(replica).instance.globals.is_on(Variable::gtid_mode);
  Channel& added = servers_[replica].edit().add_channel(std::move(channel), source);
  added.first_group = added.next_to_fetch = by_gtid ? 0 : server(source).binlog.groups.size();
  added.by_gtid = by_gtid;
}

sql::Dialect World::dialect(ServerId id, std::string_view connection) {
  Server& host = servers_[id].edit();
  return dialect_of(host.instance.policy, host.connection(connection).session.settings.mode());
}

Outcome World::execute(ServerId id, std::string_view connection, sql::StatementPtr statement, StepId step) {
  Server& host = servers_[id].edit();
  clock_ += time_per_statement;
  host.instance.clock = std::max(host.instance.clock + 1, clock_);
  const Microseconds started = host.instance.clock;
  Outcome outcome = host.execute(connection, std::move(statement), step);
  clock_ += host.instance.clock - started;  // as by SLEEP()
  return outcome;
}

void World::disconnect(ServerId id, std::string_view connection, StepId step) {
  servers_[id].edit().disconnect(connection, step);
}

bool World::is_enabled(const ReplicationAction& action) const {
  const Channel& channel = server(action.replica).channels[action.channel];
  if (action.kind == ReplicationAction::Kind::apply) return channel.applying && !channel.relay_log.empty();
  return channel.receiving &&
         (!channel.connected || channel.next_to_fetch < server(channel.source).binlog.groups.size());
}

void World::perform(const ReplicationAction& action) {
  Server& replica = servers_[action.replica].edit();
  if (action.kind == ReplicationAction::Kind::apply) return replica.apply(action.channel);
  fetch(replica, replica.channels[action.channel]);
}

void World::fetch(Server& replica, Channel& channel) const {
  const Server& source = server(channel.source);
  if (!channel.connected) {
    channel.receiver_error = handshake(source, replica, channel.by_gtid);
    channel.receiving = channel.connected = channel.receiver_error.code == ErrorCode::none;
    return;
  }
  const GroupPtr& group = source.binlog.groups[channel.next_to_fetch++];
  if (group->server_id == replica.instance.globals.number(Variable::server_id))
    not_modelled("a replica receiving events with its own server_id");
  channel.relay_log.push_back(group);
}

}  // namespace replsim
