#pragma once

#include "sim/commands/diagnose/repair.hpp"
#include "sim/commands/diagnose/stop_analysis.hpp"

namespace replsim::incident {

/// What can be done about one replica.
struct Recovery {
  std::vector<RecoveryChoice> choices;
  Repair repair;  // empty unless it has run in the model
};

/// Tries skipping, repairing and simply starting again. `stop` is null if the applier has not stopped. `upstream` is
/// the repair of the source, where that is a replica too.
Recovery try_recoveries(const LinkReplay& replay, const StatementRisks& risks, const StopAnalysis* stop,
                        const Repair& upstream);

}  // namespace replsim::incident
