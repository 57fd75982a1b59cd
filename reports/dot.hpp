#pragma once

#include <ostream>

#include "reports/failover/report.hpp"

namespace replsim {

/// For Graphviz: a graph for each run that has a verdict, with its servers, links and findings.
void write_dot(std::ostream& out, std::span<const RunReport> reports);
/// The links of today, dashed, and those to the best or the chosen candidate, with each follower's fate.
void write_dot(std::ostream& out, const Rehearsal& rehearsal);

}  // namespace replsim
