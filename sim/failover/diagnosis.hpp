#pragma once

#include "reports/failover_report.hpp"
#include "sim/failover/fleet.hpp"

namespace replsim {

/// What has failed, if anything, and what keeps that from being certain.
Diagnosis diagnose(const Fleet& fleet);

}  // namespace replsim
