#pragma once

#include <ostream>

#include "reports/run_report.hpp"

namespace replsim {

/// For Graphviz: a graph for each run that has a verdict, with its servers, links and findings.
void write_dot(std::ostream& out, std::span<const RunReport> reports);

}  // namespace replsim
