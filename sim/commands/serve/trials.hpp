#pragma once

#include "sim/commands/serve/served_fleet.hpp"

namespace replsim::serve {

struct Trials {
  TrialsReport report;
  std::string session;  // of the trial that the report shows
};

/// Runs the command in a fresh fleet for each trial, and then in ever simpler states for as long as it still does harm.
Trials run_trials(Scenario scenario, const ServeOptions& options, const Overrides& overrides, const Console& console);

}  // namespace replsim::serve
