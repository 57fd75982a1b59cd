#pragma once

#include "sim/commands/failover/dry_run.hpp"

namespace replsim {

/// The steps that stop writes on every server but the candidate that may take them: by SQL where the server has
/// answered, and by hand where it has not.
void fence_others(FailoverDryRun& dry_run, const Fleet& fleet, ServerId candidate, bool is_planned);
/// Those of the steps that are for replicas whose read_only is OFF, or is not shown.
void fence_replicas(FailoverDryRun& dry_run, const Fleet& fleet, ServerId primary);

}  // namespace replsim
