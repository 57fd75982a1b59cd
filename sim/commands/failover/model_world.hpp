#pragma once

#include "sim/commands/failover/gtid_histories.hpp"

/// A fleet in the model, where each member has its own index for an id.
namespace replsim {

/// Builds a model of the fleet as its status output showed it. A replica's receiver thread is paused if it could not
/// fetch from its source, or has a SOURCE_DELAY. Receivers of the old source's direct replicas are paused too, unless
/// `source_feeds` is true.
World world_of(const Fleet& fleet, std::span<const GtidHistory> histories, bool source_feeds);
void hold_threads(World& world, ServerId id, bool held);
void release_threads(World& world);
/// Lets replication run until it is done.
void run_replication(World& world);

/// Whether its applier has to be started to get through its relay log.
bool needs_start(const Member& member, const GtidHistory& gtids);
/// The fleet when the old source has gone, and each replica has applied what it can.
World drained(const Fleet& fleet, std::span<const GtidHistory> histories);

inline const GtidSet& executed_on(const World& world, ServerId id) { return world.server(id).binlog.executed; }
inline const Channel& channel_of(const World& world, ServerId id) { return world.server(id).channels.front(); }

}  // namespace replsim
