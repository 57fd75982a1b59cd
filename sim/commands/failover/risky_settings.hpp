#pragma once

#include "sim/commands/failover/transaction_origins.hpp"

/// Dangers that show in settings, and not in a handshake.
namespace replsim {

/// Those that are there whichever server is promoted.
std::vector<FailoverHazard> common_hazards(const Fleet& fleet);
/// What `drained` has left in relay logs, or has discarded.
std::vector<FailoverHazard> relay_log_hazards(const Fleet& fleet, const TransactionOrigins& origins,
                                              const World& drained);
std::vector<FailoverHazard> candidate_hazards(const Fleet& fleet, ServerId candidate);

}  // namespace replsim
