#pragma once

#include "sim/commands/policy/rule_bisection.hpp"

namespace replsim {

/// The cases that have changed, grouped by kind and cause, in the order in which they were added.
class Tally {
 public:
  /// `example` is asked for only if the case is its group's first. Gives that group.
  PolicyChange& add(ChangeKind kind, const Contrast& contrast, const Differences& cause, std::string name,
                    const std::function<ChangeExample()>& example);
  void add(std::vector<PolicyChange> later);

  std::vector<PolicyChange>& changes() { return changes_; }

 private:
  PolicyChange& group(ChangeKind kind, std::vector<PolicyDifference> causes);

  std::vector<PolicyChange> changes_;
};

/// A script, with the directives that make it run as it would under the overrides.
std::string scenario_under(const Overrides& overrides, std::string_view title, std::string_view script);

}  // namespace replsim
