#include "sim/run/replication_pump.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_group.h>

#include "model/cluster/topology.hpp"
#include "sim/check/link.hpp"
#include "sim/console.hpp"

namespace replsim {
namespace {

constexpr std::size_t steps_before_batching = 4096;
constexpr std::size_t batch_steps = 1024;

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

void ReplicationPump::follow_topology() {
  const std::optional<std::vector<ServerId>> order = downstream_order(world_);
  if (!order) not_modelled("circular replication");
  fetches_.clear();
  for (const ServerId replica : *order) {
    for (std::size_t channel = 0; channel < world_.server(replica).channels.size(); ++channel)
      fetches_.push_back({ReplicationAction::Kind::fetch, replica, channel});
  }
}

void ReplicationPump::drain(const ReplicationAction& action) {
  while (world_.is_enabled(action)) world_.perform(action);
}

/// Touches nothing but that replica.
void ReplicationPump::apply(ReplicationAction action) {
  action.kind = ReplicationAction::Kind::apply;
  if (!world_.is_enabled(action)) return;
  const auto channel = [&]() -> const Channel& { return world_.server(action.replica).channels[action.channel]; };
  try {
    drain(action);
  } catch (...) {
    refused_ = channel().session.cause.step;
    throw;
  }
  if (channel().stop) newly_stopped_.push_back(action);
}

void ReplicationPump::join() {
  if (background_) background_->tasks.wait();
  if (refused_) {
    blamed_ = *refused_;
    std::rethrow_exception(background_->failure);
  }
  for (const ReplicationAction& action : std::exchange(newly_stopped_, {})) {
    const Server& replica = world_.server(action.replica);
    const Channel& channel = replica.channels[action.channel];
    stops_.push_back(*check_stopped({scenario_, world_.server(channel.source), replica, channel}));
  }
}

void ReplicationPump::catch_up() {
  join();
  unseen_steps_ = 0;
  for (const ReplicationAction& fetch : fetches_) {
    drain(fetch);
    apply(fetch);
  }
  join();
}

void ReplicationPump::catch_up_unseen() {
  const std::size_t steps = unseen_steps_ + 1;
  if (steps < steps_before_batching) catch_up();
  unseen_steps_ = steps;
  if (steps < steps_before_batching || steps % batch_steps != 0) return;
  join();
  for (const ReplicationAction& fetch : fetches_) drain(fetch);
  if (!background_) background_ = std::make_unique<Background>();
  background_->tasks.run([this] {
    try {
      for (const ReplicationAction& channel : fetches_) apply(channel);
    } catch (...) {
      background_->failure = std::current_exception();
    }
  });
}

}  // namespace replsim
