#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "reports/run/report.hpp"
#include "sim/mysqltest/test_setup.hpp"
#include "sim/runner/report_builder.hpp"
#include "sim/runner/scenario_runner.hpp"

namespace replsim::mysqltest {

/// A test's servers. All that the test does to them becomes a step of a scenario, which can be played again.
/// Anything that is not modelled throws Refusal, and then the fleet is of no further use.
class TestFleet {
 public:
  /// One of the scenario's clients.
  using ClientId = std::uint32_t;

  /// `scenario` has only the test's text, and must outlast the fleet.
  TestFleet(Scenario& scenario, const Policy& policy, const Combination& combination, const Overrides& overrides);
  TestFleet(const TestFleet&) = delete;
  TestFleet& operator=(const TestFleet&) = delete;
  ~TestFleet() = default;

  const World& world() const { return runner_.state().world; }
  const Policy& policy() const { return world().server(0).instance.policy; }
  bool has_loop() const { return runner_.loop().has_value(); }
  /// The steps that follow are said to be at that line.
  void move_to(const std::string& file, std::uint32_t line) { file_ = &file, line_ = line; }

  /// Raises the server's error.
  ClientId log_in(ServerId server, std::string_view name, const LoginRequest& request);
  /// Null once it is closed.
  const Connection* connection(ClientId client) const;
  void disconnect(ClientId client);
  /// Gives a step for each statement of the text. `file` is what a LOAD DATA in it reads.
  std::vector<StepId> send(ClientId client, std::string_view text, const std::shared_ptr<const std::string>& file);
  bool has_ended(StepId step) const { return outcomes_.contains(step); }
  Outcome take_outcome(StepId step) { return std::move(outcomes_.extract(step).mapped()); }
  /// The time that the statements which have ended, and are not yet taken, would really take.
  Microseconds sleep_of(std::span<const StepId> steps) const;

  void direct(std::string directive);
  /// With these options in place of any that an earlier start added.
  void start(ServerId server, std::span<const std::string> options);
  void pass_time(Microseconds duration);
  /// Lets time pass until it holds, and says whether it came to.
  bool wait_until(const std::function<bool()>& condition, Microseconds timeout);

  /// Closes the connections.
  RunReport finish();

 private:
  std::string_view keep(std::string text, Step& step);
  StepId play(Step step);
  void check_appliers() const;

  Scenario& scenario_;
  const Overrides& overrides_;
  RunReport report_;
  World started_;
  ReportBuilder builder_;
  ParseInTurn parsed_;
  StepId blamed_ = ~StepId{0};
  ScenarioRunner runner_;
  const std::string* file_;
  std::uint32_t line_ = 1;
  std::map<StepId, Outcome> outcomes_;
  std::map<std::string, ClientId> clients_;  // by their prompts
  std::map<ServerId, std::vector<std::string>> added_options_;
};

}  // namespace replsim::mysqltest
