#pragma once

#include <span>

#include "sim/commands/diagnose/evidence.hpp"
#include "sim/runner/overrides.hpp"

namespace replsim::incident {

// A link is replayed in a world that has these three servers. The twin is a second source, with other random values.
inline constexpr ServerId model_source = 0;
inline constexpr ServerId model_replica = 1;
inline constexpr ServerId model_twin = 2;

/// Those three, without data, as the real servers' releases and status have them. Throws Refusal.
World model_servers(const GivenLink& link, const Overrides& overrides);
inline const Store& store_of(const World& world, ServerId id) { return world.server(id).instance.store; }

/// The group as one that any server applies, with the step that its changes are traced to.
GroupPtr playable(Group group, StepId step);
/// The step of a statement that is in no log.
inline constexpr StepId client_step = ~StepId{0};
/// Runs the statements on a new connection. Gives the first failure, in words, or nothing.
std::optional<std::string> run_statements(World& world, ServerId id, std::span<const std::string> statements);
/// The store's tables that the group may change. A statement counts for each table whose name is a word of it.
std::set<ObjectName> tables_named_by(const Group& group, const Store& store);
/// Whether the filter leaves the replica nothing of the group to apply.
bool is_filtered(const Group& group, const ReplicaFilter& filter, const Store& store);
inline ReplicaFilter replica_filter(const World& world) {
  const Instance& replica = world.server(model_replica).instance;
  return {replica.globals, replica.policy};
}

}  // namespace replsim::incident
