#pragma once

#include "sim/commands/failover/status.hpp"
#include "sim/runner/overrides.hpp"

namespace replsim {

/// Files of status, folders of them, or one scenario. "-" is standard input. Throws Refusal.
Statuses read_inputs(std::span<const std::string> paths, const Overrides& overrides);

/// What each server of a scenario would show at its end.
Statuses statuses_of(const RunReport& run);

}  // namespace replsim
