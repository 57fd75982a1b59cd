#pragma once

#include <ostream>
#include <span>

#include "reports/run_report.hpp"

namespace replsim {

/// One test case for each scenario: a fault is a failure, and bad input an error.
void write_junit(std::ostream& out, std::span<const RunReport> reports);

}  // namespace replsim
