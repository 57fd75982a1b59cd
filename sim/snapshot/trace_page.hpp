#pragma once

#include "reports/html/html_page.hpp"
#include "sim/runner/overrides.hpp"
#include "sim/scenario/scenario.hpp"

/// Pages on which runs can be stepped through.
namespace replsim {

/// A run to be shown. Its script is played again, with the same overrides.
struct TracedRun {
  std::string label;
  const RunReport* report = nullptr;
  Overrides overrides;
  const Scenario* scenario = nullptr;  // that was run, if it is not what the report's script says
};

/// The page comes out under this size, by showing less of each run.
inline constexpr std::size_t largest_page = 10'000'000;
/// Of more runs than this, only so many can be stepped through, and those with faults come first.
inline constexpr std::size_t most_traces = 60;

/// Throws Refusal.
void save_page(const std::filesystem::path& path, const PageHead& head, std::span<const TracedRun> runs);

}  // namespace replsim
