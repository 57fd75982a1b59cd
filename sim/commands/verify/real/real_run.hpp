#pragma once

#include "reports/json_text.hpp"
#include "sim/commands/verify/real/server_pool.hpp"
#include "sim/runner/overrides.hpp"
#include "sim/scenario/scenario.hpp"

namespace replsim::real {

/// An unhurried run gives InnoDB's purge, and other work in the background, time to finish after each statement.
enum class Pace : std::uint8_t { brisk, unhurried };

/// What real servers do with a scenario that the model has run, in the form of its result. Throws Refusal for what
/// they cannot act out, and Failure.
Json act_out(const Scenario& scenario, const Overrides& overrides, ServerPool& pool, Pace pace);

}  // namespace replsim::real
