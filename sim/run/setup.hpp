#pragma once

#include "sim/scenario/scenario.hpp"

namespace replsim {

/// What the command line says instead of the scenario.
struct Overrides {
  std::string profile;
  std::vector<std::string> options;  // each OPTION=VALUE
};

/// Throws Refusal for an unknown profile, option or value.
void check_overrides(const Overrides& overrides);

/// Within one list a filter may be repeated, and its values add up.
void replace_options(std::vector<Option>& options, std::span<const Option> stronger);

/// What a server starts with. `changes` replace the options of the same names that it was declared with.
Configuration configuration_of(const Scenario& scenario, const Overrides& overrides, ServerId id,
                               std::span<const Option> changes = {});

/// The scenario's servers, started but not yet linked. Adds a note where a .server option beats the command line.
World build_world(const Scenario& scenario, const Overrides& overrides, std::vector<Remark>& notes);

}  // namespace replsim
