#pragma once

#include "sim/commands/failover/status.hpp"
#include "sim/logs/server_files.hpp"
#include "sim/runner/overrides.hpp"

namespace replsim {

/// Files of status, folders of them, or one scenario, and servers that have a folder each. "-" is standard input.
/// Throws Refusal.
Statuses read_inputs(std::span<const std::string> paths, std::span<const ServerFiles> servers,
                     const Overrides& overrides);
/// What all the status files of one server say together. Its list of servers is empty if they have no status.
Statuses read_status_of(const ServerFiles& server);

/// What each server of a scenario would show at its end.
Statuses statuses_of(const RunReport& run);

}  // namespace replsim
