#pragma once

#include "sim/commands/failover/fleet_logs.hpp"
#include "sim/commands/failover/transaction_origins.hpp"

namespace replsim {

/// Promotes each replica in the model, and ranks them.
Rehearsal rehearse(const Fleet& fleet, const TransactionOrigins& origins);
/// For a fleet without GTIDs.
Rehearsal rank_by_position(const Fleet& fleet, const FleetLogs& logs);

/// What both of those start from: the servers, their hazards and the notes on them.
Rehearsal outline(const Fleet& fleet);

}  // namespace replsim
