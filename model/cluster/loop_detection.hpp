#pragma once

#include <functional>

#include "model/cluster/topology.hpp"

/// Runs replication until it has nothing left to do, or until it shows that it never will.
namespace replsim {

/// A group that has come back to a server that logged it before, and goes round again. Each lap is decided by the same
/// server ids, GTID rules and filters, so none of those will ever stop it.
struct Loop {
  GroupRef group;               // its latest copy
  std::vector<ServerId> cycle;  // in the order of travel
  std::size_t laps = 0;         // that were watched
  /// If not, a lap leaves every server as it was, which is proof. If so, only an error in the data could end it, such
  /// as a counter that overflows, and none did in those laps.
  bool changes_data = false;
};

/// Performs one channel's actions of one kind until none is left. Returns how many.
using Drain = std::function<std::size_t(const ReplicationAction&)>;

struct SettleOptions {
  Drain drain;            // by default, World::perform
  bool is_known = false;  // a loop has been seen already, so a lap or two is enough to show that it goes on
};

std::optional<Loop> settle(World& world, const Topology& topology, const SettleOptions& options = {});

/// For a replica with one source, which stays as it is meanwhile.
void catch_up(World& world, ServerId replica);

}  // namespace replsim
