#pragma once

#include "sim/commands/diagnose/link_replay.hpp"

namespace replsim::incident {

/// Holds the replay against what the real servers logged. Where they disagree, or a transaction could not be replayed,
/// it adds a doubt and marks the tables as uncertain.
void review_replay(LinkReplay& replay, std::vector<std::string>& doubts, std::vector<std::string>& notes);

}  // namespace replsim::incident
