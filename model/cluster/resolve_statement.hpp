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
/// Resolves a statement that the client prepares, and gives the columns of its result if it is a query. Each parameter
/// is taken for text. Throws SqlError or Refusal.
std::vector<ResultColumn> describe_prepared(const World& world, ClientRef client, const sql::Statement& statement);

}  // namespace replsim
