#pragma once

#include "reports/json_text.hpp"
#include "reports/run/report.hpp"

namespace replsim {

Json finding_json(const Finding& finding);

}  // namespace replsim
