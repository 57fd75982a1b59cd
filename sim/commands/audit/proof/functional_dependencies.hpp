#pragma once

#include "sim/commands/audit/proof/resolved_statement.hpp"

namespace replsim::audit {

enum class Likeness : std::uint8_t {
  open,
  equal,  // by its collation, so perhaps spelt differently
  identical,
};

/// What any two rows of a query block must have in common, whatever the data, given its conditions, its tables' unique
/// keys and some assumptions. "At most one row" and "a total order" are both shown by it: if two rows that tie must be
/// the same row, there are no ties.
class FunctionalDependencies {
 public:
  FunctionalDependencies(const Outline& outline, const QueryBlock& block);

  /// Of two rows that have equal values of these, or NULL in both.
  FunctionalDependencies given_equal(const Expressions& keys) const;
  /// Of two rows that a sort by these leaves in either order.
  FunctionalDependencies given_tie(const Expressions& keys) const;
  /// Of two rows that are made from the same row of that table.
  FunctionalDependencies given_row_of(const JoinedTable& table) const;

  Likeness likeness(ColumnId column) const;
  Likeness likeness(const Expr& expression) const;
  Likeness likeness(const Expressions& expressions) const;
  bool is_same_row_of(const JoinedTable& table) const { return fixed_.contains(&table); }
  /// Of the join, before any grouping.
  bool is_same_row() const;
  /// Windows see the rows after GROUP BY, and before DISTINCT.
  bool is_same_row_of_window() const;
  /// Of what the block gives, before its LIMIT.
  bool is_same_result() const;
  /// The unique keys that the answers rest on, as in "orders(id)".
  std::string keys_used() const;

 private:
  void assume_equal(const Expr& key);
  bool raise(ColumnId column, Likeness to);
  void close();
  bool apply(const Expr& condition, const JoinedTable* only);
  bool equate(const Expr& column, const Expr& value, const JoinedTable* only);
  bool can_apply_on(const JoinedTable& table) const;
  bool fix_by_key(const JoinedTable& table);
  bool fix_derived(const JoinedTable& table);
  bool is_assumed(const Expr& expression) const;

  const Outline* outline_;
  const QueryBlock* block_;
  std::map<ColumnId, Likeness> columns_;
  std::set<ColumnId> not_null_;
  std::map<const JoinedTable*, const Index*> fixed_;  // with the key that showed it, if one did
  Expressions assumed_;                               // to be equal, and not mere columns
};

bool is_limit_of_one(const sql::Limit* limit);

}  // namespace replsim::audit
