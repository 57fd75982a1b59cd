#pragma once

#include "model/exec/query/binder.hpp"

namespace replsim {

/// Outside aggregates, HAVING can see only what is selected or grouped on.
void check_having(const SelectPlan& plan);

/// ONLY_FULL_GROUP_BY: raises the server's error if a result would depend on which row of a group is picked.
void check_full_group_by(const SelectPlan& plan, const Block& block);

}  // namespace replsim
