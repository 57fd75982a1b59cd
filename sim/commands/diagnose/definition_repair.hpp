#pragma once

#include "sim/commands/diagnose/differences.hpp"
#include "sim/commands/diagnose/model_servers.hpp"

namespace replsim::incident {

/// What a repair does to a replica's definitions.
struct DefinitionRepair {
  std::vector<std::string> statements;
  std::vector<std::string> gaps;
};

/// Gives the replica the source's definition of that table, and its database if that is gone.
void restore_definition(const TableDifference& table, const Store& source, const Store& replica,
                        DefinitionRepair& repair);

/// Statements that remove what a DDL statement may have stopped at, although it is no difference between the servers:
/// an index that is not unique, or a table or view that only the replica has. That one is renamed, so that nothing is
/// lost.
std::vector<std::string> clear_way_for(const Group& ddl, const Store& source, const Store& replica);

/// The statements that create a table's triggers, each under its own settings.
std::vector<std::string> create_triggers(const TableSchema& table, const ObjectName& name);

}  // namespace replsim::incident
