#pragma once

#include <fstream>
#include <map>

#include "sim/io/child_process.hpp"
#include "sim/runner/overrides.hpp"
#include "sim/scenario/scenario.hpp"

namespace replsim::serve {

/// A served session as a scenario. It is written to a temporary file as it goes, so that it takes no memory.
class SessionFile {
 public:
  /// Begins with the scenario's servers and steps.
  SessionFile(const Scenario& scenario, const Overrides& overrides, std::string root_password);

  /// Returns the line that the step is on.
  std::uint32_t add(const Scenario& scenario, Step step);
  /// Throws Refusal if it could not all be written.
  std::string text();

 private:
  void write(std::string_view lines);
  std::string with_stand_ins(std::string_view text);
  const std::string& stand_in_for(std::string_view password);

  TemporaryFolder folder_;
  std::ofstream file_;
  std::uint32_t lines_ = 0;
  std::string root_password_;
  std::map<std::string, std::string, std::less<>> stand_ins_;
};

}  // namespace replsim::serve
