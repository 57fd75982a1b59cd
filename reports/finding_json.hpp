#pragma once

#include "reports/json_text.hpp"
#include "reports/run/report.hpp"

namespace replsim {

Json finding_json(const Finding& finding);
Json finding_json_without_rows(const Finding& finding);

}  // namespace replsim
