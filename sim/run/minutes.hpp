#pragma once

#include "sim/check/expectations.hpp"

namespace replsim {

/// Writes down what happens in a run, and makes the report of it.
class Minutes {
 public:
  Minutes(const Scenario& scenario, const World& started, RunReport& report);

  /// A statement or replay, in the order of the script.
  void submitted(StepId step, ServerId server);
  void waited(StepId step);
  void finished(StepId step, ServerId server, Outcome outcome);
  void note(StepId step, std::string text) { report_.notes.push_back({scenario_.place_of(step), std::move(text)}); }

  /// A claim about a statement that is still waiting is judged when that ends.
  void expect(StepId step, const Expectation& expectation, const World& world, const std::optional<Loop>& loop);
  /// Keeps the faults of a world that is about to be given up for an earlier one.
  void leave_behind(const World& world, const std::optional<Loop>& loop);
  /// `troubles` are the faults that were seen on the way, whether or not they lasted.
  void conclude(World world, const std::optional<Loop>& loop, std::span<const Finding> troubles);

 private:
  struct Pending {
    std::size_t entry = 0;             // in the report's steps
    std::vector<StepId> expectations;  // that await it
  };

  void raise_findings(StepId step, ServerId server, const Outcome& outcome);
  void judge(StepId step, const Judge::Subject& statement);
  void report_errors();

  const Scenario& scenario_;
  RunReport& report_;
  Judge judge_;
  std::map<StepId, Pending> pending_;
  std::optional<Judge::Subject> last_;  // the last statement submitted
  std::vector<std::pair<StepId, Condition>> errors_;
  std::vector<std::pair<StepId, Finding>> raised_;  // by statements and replays
  std::vector<Finding> left_behind_;
};

}  // namespace replsim
