#pragma once

#include "model/exec/query/plan.hpp"

namespace replsim {

/// Whether the optimiser proves, before reading a row, that this one-table plan matches none: EXPLAIN's "Impossible
/// WHERE". An UPDATE or DELETE then ends early, and is not logged.
bool is_impossible_where(const JoinPlan& plan, Context& context);

}  // namespace replsim
