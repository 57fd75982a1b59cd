#pragma once

#include <functional>

#include "sim/runner/server_setup.hpp"
#include "sim/runner/statement_source.hpp"

namespace replsim {

/// Told, now and then, how many steps of how many are done.
using Progress = std::function<void(std::size_t done, std::size_t total)>;

/// Runs a scenario in the order written, letting replication catch up after every step. Bad input gives a report
/// that holds only its refusal. `name` is the file's path, from which .include is resolved.
RunReport run_scenario(std::string name, std::string text, const Overrides& overrides = {},
                       const Progress& progress = {});
/// For one that has been read.
RunReport run_scenario(const Scenario& scenario, const Overrides& overrides, const Progress& progress = {});
/// For many runs from one start. `started` is what `start_world` gives.
RunReport run_scenario(const Scenario& scenario, const Overrides& overrides, World started, Statements& parsed,
                       const Progress& progress = {});
/// "-" is standard input, and a lesson's name stands for its file.
RunReport run_file(const std::string& path, const Overrides& overrides = {}, const Progress& progress = {});

}  // namespace replsim
