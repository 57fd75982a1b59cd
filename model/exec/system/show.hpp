#pragma once

#include "model/exec/context.hpp"

namespace replsim {

/// SHOW, of everything but logs and replication.
ResultSet show_rows(Context& context, const sql::Show& show);

}  // namespace replsim
