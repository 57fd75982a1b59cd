#pragma once

#include "model/exec/query/binder.hpp"

namespace replsim {

/// Its document may read the tables that the scope has so far.
QueryPlanPtr bind_json_table(Binder& binder, const sql::JsonTable& table, Scope& scope);

}  // namespace replsim
