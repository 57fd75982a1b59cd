#pragma once

#include "reports/json_text.hpp"
#include "sim/commands/verify/real/cluster.hpp"

namespace replsim::real {

/// Each server's tables, log, channels and GTIDs, as the "servers" of a result.
Json observe(const Cluster& cluster);

Json rows_json(const Answer& answer);

}  // namespace replsim::real
