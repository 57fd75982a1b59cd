#pragma once

#include "sim/check/replication_link.hpp"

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
    bool waited = false;
  };

  /// Whether its conditions hold. Throws Refusal if it names an unknown server or option.
  bool applies(const Expectation& expectation) const;
  /// What is wrong, or nothing. `findings` gives all that there are now, and `last` is the last statement's server.
  std::string judge(const Expectation& expectation, const World& world,
                    const std::function<std::vector<Finding>()>& findings, ServerId last);
  /// For a claim about a statement, once that has ended.
  std::string judge(const Expectation& expectation, const Subject& statement);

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
  Observation observe_error_logs(const Expectation& expectation, const World& world, ServerId by_default) const;
  /// Those that the claim names, or else the one.
  std::vector<ServerId> servers_of(const Expectation& expectation, ServerId by_default) const;
  Observation observe_replicas(const Expectation& expectation, const World& world);
  Observation observe_link(const Expectation& expectation, const Link& link);
  void accept(Finding finding);

  const Scenario& scenario_;
  World started_;
  std::vector<Finding> seen_;
  std::set<StepId> expected_errors_;
};

bool same_finding(const Finding& a, const Finding& b);

}  // namespace replsim
