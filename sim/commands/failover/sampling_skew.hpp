#pragma once

#include "sim/commands/failover/fleet.hpp"

namespace replsim {

/// Corrects for status output taken at different moments. If a connected replica has received GTIDs that its source
/// does not show, the source was sampled earlier: this adds them to the source, so that they do not count as errant,
/// and adds a note to the report.
void remove_skew(Fleet& fleet);

}  // namespace replsim
