#pragma once

#include "model/cluster/world.hpp"
#include "model/exec/query/annotations.hpp"

namespace replsim {

/// Where a statement's names are looked up.
struct NameScope {
  Store definitions;
  std::string database;
  const Routine* routine = nullptr;  // that the statement is in
  const TableSchema* trigger_table = nullptr;
};

/// Resolves the statement as the world's first server would, without running it. The types of parameters and user
/// variables are not known, so each is taken for a DOUBLE. Throws SqlError or Refusal.
Annotations describe(const World& world, NameScope scope, const sql::Statement& statement);

}  // namespace replsim
