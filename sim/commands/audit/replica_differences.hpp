#pragma once

#include "sim/commands/audit/proof/nondeterminism.hpp"

namespace replsim::audit {

/// A risk for each way in which the replica's definitions differ, where the statement could feel it.
std::vector<NondeterminismRisk> replica_differences(const sql::Statement& statement, const Extract& source,
                                                    const Extract& replica, bool is_logged_as_rows);

}  // namespace replsim::audit
