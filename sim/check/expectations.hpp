#pragma once

#include "sim/scenario/scenario.hpp"

namespace replsim {

/// Judges .expect lines where they stand, and remembers which faults they have accounted for.
class Judge {
 public:
  /// `started` is the world before the first step, whose options the conditions are about.
  Judge(const Scenario& scenario, World started) : scenario_(scenario), started_(std::move(started)) {}

  /// The statement before the .expect.
  struct Subject {
    StepId step = 0;
    ServerId server = 0;
    Outcome outcome;
  };

  /// Whether its conditions hold. Throws Refusal if it names an unknown server or option.
  bool applies(const Expectation& expectation) const;
  /// What is wrong, or nothing. `warnings` are the findings that statements have raised so far.
  std::string judge(const Expectation& expectation, const World& world, const std::optional<Subject>& last,
                    std::span<const Finding> warnings);

  bool expects(const Finding& finding) const;
  bool expects_error_of(StepId step) const { return expected_errors_.contains(step); }
  /// The faults that were expected and seen, though they may since have been repaired.
  const std::vector<Finding>& seen() const { return seen_; }

 private:
  /// Whether a claim is so, and what there is instead.
  struct Observation {
    bool holds = false;
    std::string found;
  };

  bool in_scope(const Expectation& expectation, std::span<const std::string> servers) const;
  Observation observe_findings(const Expectation& expectation, std::vector<Finding> findings);
  Observation observe_statement(const Expectation& expectation, const Subject& last);
  Observation observe_logs(const Expectation& expectation, const World& world, ServerId by_default) const;
  Observation observe_replicas(const Expectation& expectation, const World& world);
  void accept(Finding finding);

  const Scenario& scenario_;
  World started_;
  std::vector<Finding> seen_;
  std::set<StepId> expected_errors_;
};

bool same_finding(const Finding& a, const Finding& b);

}  // namespace replsim
