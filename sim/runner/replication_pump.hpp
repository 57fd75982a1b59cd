#pragma once

#include "model/cluster/replication_scheduler.hpp"
#include "sim/runner/background_thread.hpp"
#include "sim/scenario/scenario.hpp"

namespace replsim {

/// Runs the scheduler for a scenario: it explains the loops and stops that begin, and uses a second core where it can.
class ReplicationPump {
 public:
  /// `blamed` is set to the step whose event a replica refuses.
  ReplicationPump(const Scenario& scenario, World& world, StepId& blamed);

  void catch_up();
  /// In place of `catch_up`, before a plain statement on a server that follows no other. Nothing can see the replicas
  /// until the next `catch_up`, so on a long stretch they apply in batches on another core.
  void catch_up_unseen();
  /// Performs a held thread's actions, up to and including its next group. Returns whether there was one.
  bool step(const ReplicationAction& thread) { return scheduler_.step_thread(world_, thread); }
  /// After the world has been replaced by another.
  void forget_world() { scheduler_.forget_past(); }
  /// Likewise, and with no memory of its troubles.
  void start_afresh();

  /// That was still going when it last caught up.
  const std::optional<Loop>& loop() const { return scheduler_.loop(); }
  /// Each loop that has begun, and each time that a thread has stopped with an error.
  const std::vector<Finding>& troubles() const { return troubles_; }

 private:
  template <typename Work>
  void blaming_refusals(Work work);
  void start_batch();
  void join();

  const Scenario& scenario_;
  World& world_;
  StepId& blamed_;
  ReplicationScheduler scheduler_;
  std::vector<Finding> troubles_;
  std::size_t unseen_steps_ = 0;
  bool can_batch_ = false;
  std::optional<BackgroundThread> background_;  // last, so that it ends before what it uses
};

}  // namespace replsim
