// Runs a test of mysql-test-run. docs/mysqltest.md describes it.
#pragma once

#include <string>
#include <string_view>

#include "reports/run/report.hpp"
#include "sim/runner/overrides.hpp"
#include "sim/scenario/scenario.hpp"

namespace replsim::mysqltest {

/// By its name, or for pasted text by a command near its start that no scenario has.
bool is_test(std::string_view name, std::string_view text);

struct TestRun {
  RunReport report;
  Scenario scenario;  // of the combination that the report is of: the steps that the test took
};

/// Runs each of its combinations, and reports the first that fails, or else the first that is refused, or else one that
/// passes, with a fault at its end if any has one.
TestRun run_test(const std::string& name, const std::string& text, const Overrides& overrides);

/// The text itself, unless it is a test. Then it is the steps which that takes, as a scenario that needs no serving.
/// Throws PlacedRefusal.
std::string as_scenario(const std::string& name, std::string text, const Overrides& overrides);
/// What messages call that scenario, whose lines are not those of a test.
std::string scenario_name(const std::string& name, std::string_view text);

}  // namespace replsim::mysqltest
