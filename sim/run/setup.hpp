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

/// The scenario's servers, started but not yet linked. Adds a note where a .server option beats the command line.
World build_world(const Scenario& scenario, const Overrides& overrides, std::vector<Remark>& notes);

}  // namespace replsim
