#pragma once

#include <ostream>

#include "reports/run/report.hpp"

namespace replsim {

/// One line of JSON. docs/results.md describes it.
void write_json(std::ostream& out, const RunReport& report);

}  // namespace replsim
