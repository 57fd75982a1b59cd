#pragma once

#include "reports/json_text.hpp"
#include "reports/verify/report.hpp"
#include "sim/runner/overrides.hpp"
#include "sim/scenario/scenario.hpp"

/// Holding the model against a recording of real servers. docs/fidelity.md says what is compared.
namespace replsim {

/// Those about logging and rollback.
constexpr bool is_compared_warning(std::int64_t number) {
  return number == 1196 || number == 1592 || number == 1751 || number == 1752;
}

/// Which of these a client sees depends on its library, and on whether it had finished sending when the server hung up.
constexpr bool is_lost_connection(std::int64_t error) {
  return error == 1153 || error == 2006 || error == 2013 || error == 4031;
}

/// `prediction` is the model's run of that scenario.
Comparison compare_with(const Json& recorded, const RunReport& prediction, const Scenario& scenario,
                        const Overrides& overrides);

}  // namespace replsim
