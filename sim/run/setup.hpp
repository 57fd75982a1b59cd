#pragma once

#include "sim/run/overrides.hpp"
#include "sim/scenario/scenario.hpp"

namespace replsim {

/// What a server starts with. `changes` replace the options of the same names that it was declared with.
Configuration configuration_of(const Scenario& scenario, const Overrides& overrides, ServerId id,
                               std::span<const Option> changes = {});

/// The scenario's servers, started but not yet linked. Adds notes on what is not as it may seem, such as a .server
/// option that beats the command line.
World build_world(const Scenario& scenario, const Overrides& overrides, std::vector<Remark>& notes);

}  // namespace replsim
