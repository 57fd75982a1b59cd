#pragma once

#include "model/cluster/world.hpp"

namespace replsim {

/// The shape of a world's links, as they were when this was made.
class Topology {
 public:
  explicit Topology(const World& world);

  /// A fetch for each channel: sources before their replicas, and round a ring in the direction that events go.
  const std::vector<ReplicationAction>& channels() const { return channels_; }
  bool describes(const World& world) const;
  bool has_cycle() const { return has_cycle_; }
  /// Whether no server has two sources, and none is its own.
  bool is_forest() const { return is_forest_ && !has_cycle_; }
  /// Whether each can be reached from the other.
  bool share_a_ring(ServerId a, ServerId b) const { return components_[a] == components_[b]; }
  /// The servers whose events can reach that one, the nearest first. It is among them if it is in a ring.
  std::vector<ServerId> upstream_of(ServerId replica) const;

 private:
  std::vector<std::vector<ServerId>> sources_;
  std::vector<ReplicationAction> channels_;
  std::vector<std::size_t> components_;
  bool has_cycle_ = false;
  bool is_forest_ = true;
};

}  // namespace replsim
