#include "sim/runner/replication_pump.hpp"

#include "sim/check/all_findings.hpp"

namespace replsim {
namespace {

constexpr std::size_t work_before_batching = 4096;  // steps times channels
constexpr std::size_t batch_steps = 4096;

/// Whether each applier's work depends on nothing but its relay log.
bool are_appliers_independent(const World& world, const Topology& topology) {
  return topology.is_forest() && std::ranges::none_of(topology.channels(), [&world](const ReplicationAction& one) {
           const Server& replica = world.server(one.replica);
           const Channel& channel = replica.channels[one.channel];
           return channel.delay > 0 ||
                  replica.instance.store.locks.is_contended(channel.applier.workers.front().session.id);
         });
}

}  // namespace

ReplicationPump::ReplicationPump(const Scenario& scenario, World& world, StepId& blamed)
    : scenario_(scenario), world_(world), blamed_(blamed) {}

void ReplicationPump::start_afresh() {
  forget_world();
  troubles_.clear();
}

template <typename Work>
void ReplicationPump::blaming_refusals(Work work) {
  try {
    work();
  } catch (const Refusal&) {
    blamed_ = scheduler_.refused_step().value_or(blamed_);
    throw;
  }
}

void ReplicationPump::join() {
  if (background_) blaming_refusals([this] { background_->wait(); });
  for (const ReplicationAction& thread : scheduler_.take_stopped()) {
    const Server& replica = world_.server(thread.replica);
    if (std::optional<Finding> stop = check_stopped({scenario_, world_, replica, replica.channels[thread.channel]}))
      troubles_.push_back(std::move(*stop));
  }
}

void ReplicationPump::catch_up() {
  join();
  unseen_steps_ = 0;
  const bool was_looping = loop().has_value();
  blaming_refusals([this] { scheduler_.catch_up(world_); });
  if (loop() && !was_looping) troubles_.push_back(describe_loop(scenario_, world_, *loop()));
  join();
}

void ReplicationPump::catch_up_unseen() {
  const std::size_t steps = unseen_steps_ + 1;
  const bool is_long = steps > 1 && steps * scheduler_.topology().channels().size() >= work_before_batching;
  if (!is_long || !can_batch_) {
    catch_up();
    can_batch_ = is_long && are_appliers_independent(world_, scheduler_.topology());
  } else if (steps % batch_steps == 0) {
    start_batch();
  }
  unseen_steps_ = steps;
}

void ReplicationPump::start_batch() {
  join();
  const std::vector<ReplicationAction>& channels = scheduler_.topology().channels();
  for (const ReplicationAction& fetch : channels) scheduler_.run_thread(world_, fetch);
  if (!background_) background_.emplace();
  background_->start([this, &channels] {
    for (const ReplicationAction& fetch : channels)
      scheduler_.run_thread(world_, {ReplicationAction::Kind::apply, fetch.replica, fetch.channel});
  });
}

}  // namespace replsim
