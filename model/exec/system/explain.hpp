#pragma once

#include "model/exec/context.hpp"

namespace replsim {

/// EXPLAIN of a query of one table, in the traditional format. It shows the index that the model would read. Where a
/// server estimates the number of rows, this counts them.
ResultSet explain(Context& context, const sql::Query& query);

}  // namespace replsim
