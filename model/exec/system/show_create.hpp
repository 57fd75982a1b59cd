#pragma once

#include "model/exec/context.hpp"

namespace replsim {

/// SHOW CREATE. Expressions, and the query of a view, are shown as they were written.
ResultSet show_create(const Context& context, const sql::Show& show);

}  // namespace replsim
