#include "model/cluster/replication_scheduler.hpp"

namespace replsim {
namespace {

using Thread = ReplicationAction::Kind;

const Channel& channel_of(const World& world, const ReplicationAction& thread) {
  return world.server(thread.replica).channels[thread.channel];
}

}  // namespace

std::size_t ReplicationScheduler::perform(World& world, const ReplicationAction& thread, std::size_t most) {
  const bool applies = thread.kind == Thread::apply;
  std::size_t count = 0;
  try {
    for (; count < most && world.is_possible(thread); ++count) world.perform(thread);
  } catch (...) {
    const Channel& channel = channel_of(world, thread);
    refused_step_ = applies ? channel.applier.workers[channel.applier.latest_worker].session.running.cause.step
                            : channel.pointed_at;
    throw;
  }
  const Channel& channel = channel_of(world, thread);
  if (count > 0 && !(applies ? channel.applier.running : channel.receiver.running)) stopped_.push_back(thread);
  return count;
}

std::size_t ReplicationScheduler::run_thread(World& world, const ReplicationAction& thread) {
  return world.is_held(thread) ? 0 : perform(world, thread, unlimited);
}

bool ReplicationScheduler::step_thread(World& world, const ReplicationAction& thread) {
  const auto relay_log = [&]() -> const RelayLog& { return channel_of(world, thread).relay_log; };
  while (world.is_possible(thread)) {
    const std::size_t before = relay_log().size();
    const bool applies_group =
        thread.kind == Thread::apply &&
        (thread.worker > 0 || (before > 0 && relay_log().front().kind == RelayEntry::Kind::group));
    perform(world, thread, 1);
    if (applies_group || (relay_log().size() > before && relay_log().back().group)) return true;
  }
  return false;
}

std::size_t ReplicationScheduler::run_pass(World& world) {
  std::size_t actions = 0;
  for (const ReplicationAction& fetch : topology_->channels()) {
    actions += run_thread(world, fetch);
    actions += run_thread(world, {Thread::apply, fetch.replica, fetch.channel});
  }
  return actions;
}

void ReplicationScheduler::catch_up(World& world) {
  if (!topology_ || !topology_->describes(world)) topology_ = std::make_shared<const Topology>(world);
  const bool was_looping = std::exchange(loop_, std::nullopt).has_value();
  std::optional<LoopWatch> watch;
  if (topology_->has_cycle()) watch.emplace(world);
  while (!loop_) {
    const std::size_t actions = run_pass(world);
    if (actions == 0 || topology_->is_forest()) return;
    if (watch) loop_ = watch->after_pass(actions, was_looping);
  }
}

void ReplicationScheduler::catch_up(World& world, ServerId replica) {
  for (const Thread kind : {Thread::fetch, Thread::apply}) run_thread(world, {kind, replica});
}

void ReplicationScheduler::forget_past() {
  loop_.reset();
  stopped_.clear();
  refused_step_.reset();
}

}  // namespace replsim
