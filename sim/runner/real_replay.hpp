#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/replication/mysqlbinlog_replay.hpp"
#include "sim/runner/overrides.hpp"
#include "sim/scenario/scenario.hpp"

namespace replsim {

/// What a .replay takes from a real server's log files.
struct RealReplay {
  RealLog log;
  std::optional<std::string> damage;  // at which the log ends, before the replay was meant to
};

/// The files that a .replay names, in order. Its source is a folder, among whose logs `names` choose, or else a file,
/// which they follow. Throws Refusal.
std::vector<std::filesystem::path> replayed_files(const Scenario& scenario, const Overrides& overrides,
                                                  std::string_view source, std::span<const std::string> names);
/// The groups between the options' positions, as events of that step. Throws Refusal.
RealReplay read_for_replay(std::span<const std::filesystem::path> files, const ReplayOptions& options, StepId step);

}  // namespace replsim
