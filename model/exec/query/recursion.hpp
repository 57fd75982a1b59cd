#pragma once

#include <vector>

#include "model/exec/query/plan.hpp"

namespace replsim {

/// The rows of a WITH RECURSIVE table, round after round. They take the types of `columns`, which are the anchor's.
std::vector<Row> run_recursive(const RecursivePlan& plan, std::span<const ResultColumn> columns, Context& context,
                               const Env* outer);

}  // namespace replsim
