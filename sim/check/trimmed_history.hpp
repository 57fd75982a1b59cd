#pragma once

#include "sim/check/all_findings.hpp"

namespace replsim {

/// A trim forgets what explanations are read from. This keeps the findings that were made before it, and gives their
/// explanations to the same findings later.
class FindingMemory {
 public:
  /// As `survey`, with what is remembered.
  Survey survey(const Scenario& scenario, const World& world, const std::optional<Loop>& loop) const;
  /// Before each trim.
  void remember(const Scenario& scenario, const World& world) {
    known_ = survey(scenario, world, std::nullopt).findings;
  }

 private:
  std::vector<Finding> known_;
};

}  // namespace replsim
