#pragma once

#include "sim/runner/overrides.hpp"
#include "sim/scenario/scenario.hpp"

namespace replsim {

/// What a server starts with. `changes` replace the options of the same names that it was declared with.
Configuration configuration_of(const Scenario& scenario, const Overrides& overrides, ServerId id,
                               std::span<const Option> changes = {});

/// The scenario's servers, started but not yet linked.
World start_world(const Scenario& scenario, const Overrides& overrides);
/// Returns notes for the user about server settings that may not act as expected, such as a .server option that
/// overrides the command line.
std::vector<Remark> notes_on_setup(const Scenario& scenario, const Overrides& overrides, const World& started);

/// The directives that declare those servers, with the overrides and policy files written out.
std::string setup_text(const Scenario& scenario, const Overrides& overrides);

}  // namespace replsim
