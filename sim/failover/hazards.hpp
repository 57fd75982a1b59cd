#pragma once

#include "sim/failover/history.hpp"

/// Dangers that show in settings, and not in a handshake.
namespace replsim {

/// Those that are there whichever server is promoted.
std::vector<FailoverHazard> common_hazards(const Fleet& fleet);
/// What `drained` has left in relay logs, or has discarded.
std::vector<FailoverHazard> relay_log_hazards(const Fleet& fleet, const History& history, const World& drained);
std::vector<FailoverHazard> candidate_hazards(const Fleet& fleet, ServerId candidate);

}  // namespace replsim
