#pragma once

#include "reports/failover/report.hpp"
#include "sim/commands/failover/fleet.hpp"

namespace replsim {

/// What has failed, if anything, and what keeps that from being certain.
Diagnosis diagnose(const Fleet& fleet);

}  // namespace replsim
