#pragma once

#include "model/binlog/event.hpp"
#include "model/exec/context.hpp"

namespace replsim {

/// Returns the tables that the replicate-*-table filters test: those that the statement itself changes. For a
/// multi-table UPDATE logged without its table map, it returns none or also those its routines write, by release.
std::vector<ObjectName> changed_tables(const Context& context, const sql::Statement& statement, const Query& query);
/// The table that a GRANT or REVOKE is about, if any. It must pass the filters too.
std::vector<ObjectName> granted_tables(const Context& context, const sql::Statement& statement);

}  // namespace replsim
