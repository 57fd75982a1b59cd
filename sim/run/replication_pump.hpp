#pragma once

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

  /// After the links have changed.
  void follow_topology();
  void catch_up();
  /// In place of `catch_up`, where the next step is a statement on a server that follows no other. Nothing can see the
  /// replicas until the next `catch_up`, so on a long stretch they apply in batches on another core.
  void catch_up_unseen();

  /// Each time that an applier has stopped with an error.
  const std::vector<Finding>& stops() const { return stops_; }

 private:
  struct Background;
  void drain(const ReplicationAction& action);
  void apply(ReplicationAction action);
  void join();

  const Scenario& scenario_;
  World& world_;
  StepId& blamed_;
  std::vector<ReplicationAction> fetches_;  // one for each channel
  std::vector<Finding> stops_;
  std::size_t unseen_steps_ = 0;
  std::vector<ReplicationAction> newly_stopped_;
  std::optional<StepId> refused_;
  std::unique_ptr<Background> background_;
};

}  // namespace replsim
