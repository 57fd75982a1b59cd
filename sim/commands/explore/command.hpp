#pragma once

#include "reports/explore/report.hpp"
#include "reports/merge/shard.hpp"
#include "sim/commands/explore/variation.hpp"
#include "sim/runner/overrides.hpp"

namespace replsim {

struct ExploreOptions {
  std::string file;
  Variation variation;
  std::uint64_t walks = 0;  // none for an exhaustive search
  std::uint64_t seed = 1;
  double seconds = 600;
  std::size_t mebibytes = 4096;
  std::optional<Shard> shard;
  std::string counterexample;
  std::string html;
  std::string mtr;
  bool json = false;
};

/// `replsim explore`.
ExitStatus explore_command(ExploreOptions options, const Overrides& overrides, const Console& console);

/// Prints it, and saves its violation's scenario if there is a path for that.
ExitStatus present(const Exploration& exploration, bool json, const std::string& counterexample,
                   const Console& console);

}  // namespace replsim
