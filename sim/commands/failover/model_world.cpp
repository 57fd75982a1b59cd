#include "sim/commands/failover/model_world.hpp"

#include "model/base/text.hpp"
#include "model/cluster/replication_scheduler.hpp"

namespace replsim {
namespace {

using sql::Positioning;

/// An id or UUID that is not known is taken to be like no other.
Configuration configuration_of(const Fleet& fleet, ServerId id, const GtidHistory& gtids) {
  const Member& member = fleet[id];
  Configuration own(id + 1, member.release.value().policy().with(fleet.rules));
  own.options.set(Variable::server_id, member.server_id ? std::int64_t{*member.server_id} : 4'294'000'000 + id);
  own.set("server_uuid", member.uuid.empty() ? fmt::format("ffffffff-ffff-ffff-ffff-{:012}", id) : member.uuid);
  own.options.set(Variable::log_bin, member.log_bin != false);
  own.options.set(Variable::log_replica_updates, gtids.logs_updates);
  own.options.set(Variable::gtid_strict_mode, member.domains.is_strict == true);
  own.options.set(Variable::gtid_ignore_duplicates, member.domains.ignores_duplicates);
  own.options.set(Variable::read_only, member.is_read_only == true);
  own.options.set(Variable::gtid_domain_id, member.domains.own_domain);
  if (!member.is_mariadb()) own.options.set(Variable::gtid_mode, member.gtid_mode.value_or(GtidMode::on));
  return own;
}

/// A replica keeps its kind of positioning if that is by GTID. An old source starts from what it has logged.
Positioning positioning_of(const Member& member, ServerId id) {
  if (!member.is_mariadb()) return Positioning::auto_position;
  const bool is_current =
      id == Fleet::old_source || (member.link && member.link->positioning == Positioning::current_pos);
  return is_current ? Positioning::current_pos : Positioning::slave_pos;
}

/// One that has no link is given a channel that is stopped.
OpaqueChannel opaque_channel(const Member& member, ServerId id, const GtidHistory& gtids) {
  OpaqueChannel channel{.source = member.upstream, .positioning = positioning_of(member, id)};
  if (!member.link) return channel;
  const SourceLink& link = *member.link;
  channel.name = lower(link.channel);
  channel.is_receiving = link.receiver != SourceLink::Receiver::stopped;
  channel.is_applying = link.is_applying;
  channel.failure = {static_cast<ErrorCode>(link.applier_error)};
  channel.delay = link.delay * one_second;
  channel.ignored_ids = link.ignored_ids;
  channel.relay_log = gtids.relay_log;
  channel.received = link.positioning == Positioning::by_file || link.is_drained() ? gtids.log.applied : link.received;
  return channel;
}

}  // namespace

World world_of(const Fleet& fleet, std::span<const GtidHistory> histories, bool source_feeds) {
  World world;
  for (ServerId id = 0; id < fleet.size(); ++id)
    world.add_server(fleet[id].name, configuration_of(fleet, id, histories[id]));
  for (ServerId id = 0; id < fleet.size(); ++id) {
    const Member& member = fleet[id];
    world.give_past(id, histories[id].log, opaque_channel(member, id, histories[id]));
    const bool is_fed = member.is_connected() && !member.is_orphan() && id != Fleet::old_source &&
                        member.delay() == 0 && (source_feeds || member.upstream != Fleet::old_source) &&
                        !member.release.value().is_older_than(fleet[member.upstream].release.value());
    world.set_held({ReplicationAction::Kind::fetch, id}, !is_fed);
  }
  return world;
}

void hold_threads(World& world, ServerId id, bool held) {
  for (const ReplicationAction::Kind kind : {ReplicationAction::Kind::fetch, ReplicationAction::Kind::apply})
    world.set_held({kind, id}, held);
}

void release_threads(World& world) {
  for (ServerId id = 0; id < world.server_count(); ++id) hold_threads(world, id, false);
}

void run_replication(World& world) { ReplicationScheduler().catch_up(world); }

bool needs_start(const Member& member, const GtidHistory& gtids) {
  return member.link && !member.link->is_applying && member.applier_error() == 0 && member.delay() == 0 &&
         !gtids.pending.empty();
}

World drained(const Fleet& fleet, std::span<const GtidHistory> histories) {
  World world = world_of(fleet, histories, false);
  for (ServerId id = 1; id < fleet.size(); ++id) {
    if (fleet[id].link && fleet[id].delay() == 0) world.drain(id);
  }
  run_replication(world);
  release_threads(world);
  return world;
}

}  // namespace replsim
