#pragma once

#include "model/binlog/event.hpp"
#include "model/exec/context.hpp"

namespace replsim {

/// What table filters go by. That is not what triggers and functions change, unless the event has lost its map.
std::vector<ObjectName> changed_tables(const Context& context, const sql::Statement& statement, const Query& query);

}  // namespace replsim
