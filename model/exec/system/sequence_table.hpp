#pragma once

#include "model/exec/query/plan.hpp"

namespace replsim {

/// MariaDB's SEQUENCE engine has a table seq_FROM_to_TO[_step_STEP] in every database. Null for any other name, and
/// where a real table has that name.
QueryPlanPtr plan_of_sequence_table(const Context& context, const ObjectName& name);

}  // namespace replsim
