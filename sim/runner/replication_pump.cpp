#include "sim/runner/replication_pump.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_group.h>

#include "sim/check/all_findings.hpp"
#include "sim/io/console.hpp"

namespace replsim {
namespace {

using Kind = ReplicationAction::Kind;

constexpr std::size_t work_before_batching = 4096;  // steps times channels
constexpr std::size_t batch_steps = 4096;
constexpr std::size_t all = ~std::size_t{0};

}  // namespace

struct ReplicationPump::Background {
  tbb::global_control stack{tbb::global_control::thread_stack_size, stack_bytes};
  tbb::task_group tasks;
  std::exception_ptr failure;
};

ReplicationPump::ReplicationPump(const Scenario& scenario, World& world, StepId& blamed)
    : scenario_(scenario), world_(world), blamed_(blamed) {}

ReplicationPump::~ReplicationPump() {
  if (background_) background_->tasks.wait();
}

const Topology& ReplicationPump::topology() {
  if (!topology_ || link_changes_ != world_.link_changes()) topology_.emplace(world_);
  link_changes_ = world_.link_changes();
  return *topology_;
}

void ReplicationPump::forget_world() {
  topology_.reset();
  loop_.reset();
}

void ReplicationPump::start_afresh() {
  if (topology_ && !topology_->describes(world_)) topology_.reset();
  loop_.reset();
  troubles_.clear();
  refused_.reset();
}

std::size_t ReplicationPump::perform(const ReplicationAction& action, std::size_t most) {
  const auto channel = [&]() -> const Channel& { return world_.server(action.replica).channels[action.channel]; };
  std::size_t count = 0;
  try {
    for (; count < most && world_.is_possible(action); ++count) world_.perform(action);
  } catch (...) {
    const Applier& applier = channel().applier;
    refused_ = action.kind == Kind::apply ? applier.workers[applier.latest_worker].session.running.cause.step
                                          : channel().pointed_at;
    throw;
  }
  if (count > 0 && !(action.kind == Kind::apply ? channel().applier.running : channel().receiver.running))
    newly_stopped_.push_back(action);
  return count;
}

void ReplicationPump::join() {
  if (background_) background_->tasks.wait();
  if (refused_) {
    blamed_ = *refused_;
    std::rethrow_exception(background_->failure);
  }
  for (const ReplicationAction& action : std::exchange(newly_stopped_, {})) {
    const Server& replica = world_.server(action.replica);
    if (std::optional<Finding> stop = check_stopped({scenario_, world_, replica, replica.channels[action.channel]}))
      troubles_.push_back(std::move(*stop));
  }
}

void ReplicationPump::catch_up() {
  join();
  unseen_steps_ = 0;
  const bool was_looping = loop_.has_value();
  try {
    loop_ = settle(world_, topology(),
                   {[this](const ReplicationAction& action) { return perform(action, all); }, was_looping});
  } catch (const Refusal&) {
    blamed_ = refused_.value_or(blamed_);
    throw;
  }
  if (loop_ && !was_looping) troubles_.push_back(describe_loop(scenario_, world_, *loop_));
  join();
  can_batch_ =
      topology_->is_forest() && std::ranges::none_of(topology_->channels(), [this](const ReplicationAction& one) {
        const Server& replica = world_.server(one.replica);
        const Channel& channel = replica.channels[one.channel];
        return channel.delay > 0 ||
               replica.instance.store.locks.is_contended(channel.applier.workers.front().session.id);
      });
}

void ReplicationPump::catch_up_unseen() {
  const std::size_t steps = unseen_steps_ + 1;
  const bool batches = steps > 1 && can_batch_ && steps * topology_->channels().size() >= work_before_batching;
  if (!batches) catch_up();
  unseen_steps_ = steps;
  if (!batches || steps % batch_steps != 0) return;
  join();
  const auto work = [this](const ReplicationAction& action) {
    return world_.is_enabled(action) ? perform(action, all) : 0;
  };
  for (const ReplicationAction& fetch : topology_->channels()) work(fetch);
  if (!background_) background_ = std::make_unique<Background>();
  background_->tasks.run([this, work] {
    try {
      for (const ReplicationAction& fetch : topology_->channels()) work({Kind::apply, fetch.replica, fetch.channel});
    } catch (...) {
      background_->failure = std::current_exception();
    }
  });
}

bool ReplicationPump::step(const ReplicationAction& action) {
  const auto relay_log = [&]() -> const std::deque<RelayEntry>& {
    return world_.server(action.replica).channels[action.channel].relay_log;
  };
  while (world_.is_possible(action)) {
    const std::size_t before = relay_log().size();
    const bool applies_group =
        action.kind == Kind::apply &&
        (action.worker > 0 || (before > 0 && relay_log().front().kind == RelayEntry::Kind::group));
    perform(action, 1);
    if (applies_group || (relay_log().size() > before && relay_log().back().group)) return true;
  }
  return false;
}

}  // namespace replsim
