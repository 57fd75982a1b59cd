#pragma once

#include <vector>

#include "model/exec/query/binder.hpp"

namespace replsim {

/// Adds what picks the rows of a system-versioned table: those of the period, or the current ones if that is null.
/// Raises 4124 for a period on any other table.
void add_period_conditions(Binder& binder, const sql::SystemTime* period, const Relation& table, Block& block,
                           std::vector<Node>& conditions);

}  // namespace replsim
