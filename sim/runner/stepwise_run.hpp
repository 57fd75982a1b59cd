#pragma once

#include "sim/check/all_findings.hpp"
#include "sim/runner/report_builder.hpp"
#include "sim/runner/scenario_runner.hpp"

namespace replsim {

/// A run that can be looked at between its steps. The scenario may gain steps as it goes on.
class StepwiseRun {
 public:
  struct Answer {
    StepId step = 0;
    Outcome outcome;
  };
  /// What came of one step.
  struct Effects {
    World before;
    std::vector<Answer> answers;  // its own, and those of statements that it let go on
    bool waits = false;
    std::vector<Check> checks;
    std::vector<Remark> notes;
  };

  /// All of these throw Refusal, after which the run cannot go on.
  StepwiseRun(const Scenario& scenario, const Overrides& overrides);
  Effects play(StepId step);
  /// As fast as `run`, for a step that nobody will look at.
  void pass(StepId step) { runner_.play(step); }
  /// Closes the connections.
  Effects finish();
  /// Lets replication catch up first.
  const World& world() { return runner_.settled(); }
  Survey survey() { return builder_.survey(world(), runner_.loop()); }

  /// A step as it is shown, with the values that its ${...} would have if it were played now.
  std::string text_to_play(StepId step);
  /// Likewise, with the values that they had when it was played.
  std::string text_played(StepId step) const;

  /// The step that a refusal is to be blamed on.
  StepId blamed() const { return blamed_; }

 private:
  template <typename Act>
  Effects watch(Act act);

  const Scenario& scenario_;
  World started_;
  RunReport report_;
  ReportBuilder builder_;
  ParseInTurn parsed_;
  StepId blamed_ = ~StepId{0};
  ScenarioRunner runner_;
  std::map<StepId, std::string> expanded_;  // of the steps played that have ${...}
};

}  // namespace replsim
