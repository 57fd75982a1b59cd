#pragma once

#include "reports/failover/report.hpp"
#include "sim/commands/failover/fleet_logs.hpp"

namespace replsim {

/// The steps that promote the candidate in a fleet without GTIDs, with each follower's file and position. Throws
/// Refusal.
Runbook plan_by_position(const Fleet& fleet, const FleetLogs& logs, ServerId candidate);

}  // namespace replsim
