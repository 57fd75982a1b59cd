#pragma once

#include "reports/json_text.hpp"
#include "sim/play/overrides.hpp"
#include "sim/scenario/scenario.hpp"
#include "sim/verify/real/server_pool.hpp"

namespace replsim::real {

/// What real servers do with a scenario that the model has run, in the form of its result. Throws Refusal for what
/// they cannot act out, and Mishap.
Json act_out(const Scenario& scenario, const Overrides& overrides, ServerPool& pool);

}  // namespace replsim::real
