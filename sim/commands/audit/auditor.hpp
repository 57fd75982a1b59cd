#pragma once

#include "sim/commands/audit/workload/workload.hpp"
#include "sim/io/output.hpp"

namespace replsim::audit {

/// Judges every digest, on all cores.
AuditReport audit(const Workload& workload, const Schemas& schemas, const Setup& setup,
                  const std::optional<Setup>& target, ProgressBar& progress);

}  // namespace replsim::audit
