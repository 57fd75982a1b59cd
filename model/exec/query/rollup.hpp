#pragma once

#include "model/exec/query/plan.hpp"

namespace replsim {

/// Under WITH ROLLUP, makes the query read its keys and GROUPING() from the row's computed values, where a subtotal has
/// NULL. Raises the server's error for a clause that does not go with ROLLUP, or for GROUPING() without it.
void bind_rollup(SelectPlan& plan, const Context& context);

}  // namespace replsim
