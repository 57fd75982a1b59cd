#pragma once

#include "sim/commands/failover/transaction_origins.hpp"

namespace replsim {

/// The steps that promote the candidate, each chosen by trying it in the model. With `is_planned`, the old source is
/// fenced first, and follows at the end. Throws Refusal.
Runbook plan_runbook(const Fleet& fleet, const TransactionOrigins& origins, ServerId candidate, bool is_planned);

/// The steps that point the replicas of dead relays at the primary, which is alive and goes on taking writes.
Runbook plan_repointing(const Fleet& fleet, const TransactionOrigins& origins);

/// What no step of a runbook can do.
std::vector<std::string> reminders_for(const Member& primary, bool is_promoted);

}  // namespace replsim
