// The report on several tests of mysql-test-run.
#pragma once

#include <ostream>
#include <span>

#include "reports/run/report.hpp"
#include "reports/text_layout.hpp"

namespace replsim {

/// A line for each test, the count of each outcome, and the reasons for refusal, the commonest first.
void write_suite(std::ostream& out, std::span<const RunReport> tests, TerminalStyle style);

}  // namespace replsim
