#pragma once

#include "model/cluster/loop_detection.hpp"
#include "sim/scenario/scenario.hpp"

namespace replsim {

/// Performs replication's actions in the fixed order of `run`: sources before their replicas, each until it has nothing
/// to do.
class ReplicationPump {
 public:
  /// `blamed` is set to the step whose event a replica refuses.
  ReplicationPump(const Scenario& scenario, World& world, StepId& blamed);
  ReplicationPump(const ReplicationPump&) = delete;
  ReplicationPump& operator=(const ReplicationPump&) = delete;
  ~ReplicationPump();

  void catch_up();
  /// In place of `catch_up`, before a plain statement on a server that follows no other. Nothing can see the replicas
  /// until the next `catch_up`, so on a long stretch they apply in batches on another core.
  void catch_up_unseen();
  /// Performs a held thread's actions, up to and including its next group. Returns whether there was one.
  bool step(const ReplicationAction& action);
  /// After the world has been replaced by another.
  void forget_world();
  /// Likewise, and with no memory of its troubles.
  void start_afresh();

  /// That was still going when it last caught up.
  const std::optional<Loop>& loop() const { return loop_; }
  /// Each loop that has begun, and each time that a thread has stopped with an error.
  const std::vector<Finding>& troubles() const { return troubles_; }

 private:
  struct Background;
  const Topology& topology();
  std::size_t perform(const ReplicationAction& action, std::size_t most);
  void join();

  const Scenario& scenario_;
  World& world_;
  StepId& blamed_;
  std::optional<Topology> topology_;
  std::uint64_t link_changes_ = 0;
  bool can_batch_ = false;
  std::optional<Loop> loop_;
  std::vector<Finding> troubles_;
  std::size_t unseen_steps_ = 0;
  std::vector<ReplicationAction> newly_stopped_;
  std::optional<StepId> refused_;
  std::unique_ptr<Background> background_;
};

}  // namespace replsim
