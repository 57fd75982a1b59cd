#pragma once

#include "model/cluster/loop_detection.hpp"
#include "model/cluster/topology.hpp"

namespace replsim {

/// Chooses which receiver or worker moves next, for every command. The order is fixed: sources before their replicas,
/// and each thread until it has nothing to do. It can be copied, and used on any world.
class ReplicationScheduler {
 public:
  static constexpr std::size_t unlimited = ~std::size_t{0};

  /// Runs the threads that are not held until none has anything to do, or a loop shows that they always will.
  void catch_up(World& world);
  /// For a replica with one source, which stays as it is meanwhile.
  void catch_up(World& world, ServerId replica);
  /// Runs one thread until it has nothing to do, unless it is held. Returns how many actions it took.
  std::size_t run_thread(World& world, const ReplicationAction& thread);
  /// Runs a thread, even if it is held, up to and including its next group. Returns whether there was one.
  bool step_thread(World& world, const ReplicationAction& thread);

  /// As it was at the last `catch_up` of a whole world.
  const Topology& topology() const { return *topology_; }
  /// The loop that was still going then.
  const std::optional<Loop>& loop() const { return loop_; }
  /// The threads that have stopped since this was last asked.
  std::vector<ReplicationAction> take_stopped() { return std::exchange(stopped_, {}); }
  /// After a thread has thrown a Refusal, the step that it is about.
  std::optional<StepId> refused_step() const { return refused_step_; }
  /// Before it is used on a world that does not follow from the last.
  void forget_past();

 private:
  std::size_t perform(World& world, const ReplicationAction& thread, std::size_t most);
  std::size_t run_pass(World& world);

  std::shared_ptr<const Topology> topology_;
  std::optional<Loop> loop_;
  std::vector<ReplicationAction> stopped_;
  std::optional<StepId> refused_step_;
};

}  // namespace replsim
