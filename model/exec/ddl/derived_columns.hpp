#pragma once

#include "model/exec/query/plan.hpp"

namespace replsim {

/// The columns that CREATE ... SELECT defines for a query. Servers derive an expression's type and NOT NULL by rules
/// that differ for each function and release, so a column also says how far its definition is certain.
std::vector<Column> derive_columns(const QueryPlan& query, const Context& context);

}  // namespace replsim
