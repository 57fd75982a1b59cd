#pragma once

#include "sim/commands/audit/proof/resolved_statement.hpp"

/// What a statement's conditions ask of the rows that are to meet them. These are hints: only running the statement
/// shows whether rows that were made by them tell anything.
namespace replsim::audit {

struct RowConstraint {
  enum class Kind : std::uint8_t { equal, below, above, unequal, null, not_null };
  Kind kind = Kind::equal;
  std::string value;  // as SQL
  bool is_one_of_several = false;
};

struct RowConstraints {
  std::map<ColumnId, std::vector<RowConstraint>> values;
  std::vector<std::pair<ColumnId, ColumnId>> joins;
  std::set<ColumnId> ties;         // it sorts or groups by these
  std::set<ColumnId> unique_keys;  // what it inserts from these may collide
  /// A row for each unique key of the table that it inserts into, with the values of that key that it inserts.
  std::vector<std::map<std::size_t, std::string>> collisions;
  std::size_t rows = 2;  // more than any LIMIT takes
  bool depends_on_time = false;
};

RowConstraints row_constraints_of(const sql::Statement& statement, const Outline& outline);

/// The column of a base table that the expression reads, through derived tables and functions such as DATE().
std::optional<ColumnId> base_column(const Expr& expression, const Outline& outline);

}  // namespace replsim::audit
