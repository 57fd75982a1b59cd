#pragma once

#include "sim/audit/proof/argument.hpp"

namespace replsim::audit {

/// A doubt for each way in which the replica's definitions differ, where the statement could feel it.
std::vector<Doubt> replica_differences(const sql::Statement& statement, const Extract& source, const Extract& replica,
                                       bool is_logged_as_rows);

}  // namespace replsim::audit
