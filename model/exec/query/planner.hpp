#pragma once

#include "model/exec/query/binder.hpp"

/// The one place that settles what SQL leaves open: which index is read, and so in what order rows come. It chooses
/// by rule what a server usually chooses by cost: the index that the conditions narrow most, else one that gives the
/// wanted order or covers the query, else storage order. A join starts from the table that gains least
/// from coming later, and goes on to those that an index can reach.
namespace replsim {

struct WantedOrder {
  std::span<const SortKey> keys;
  bool is_worth_an_index = false;  // as it is under LIMIT or GROUP BY
  bool reverses_the_rest = false;  // whatever the keys leave open
};

/// Takes the block's sources and conditions.
JoinPlan plan_join(Block& block, const WantedOrder& wanted);

/// For a query of one whole table that has only MIN() and MAX() of indexed columns: a scan for each that finds its
/// value first. Empty for any other query.
std::vector<JoinPlan> plan_extremes(const SelectPlan& plan);
/// Returns whether an index on a column of type `column` can be used to look up a value of type `value`. It cannot if
/// the comparison does not follow the index order, as when a string column is compared with a number.
bool can_probe(const Type& column, const Type& value);
/// Whether the optimiser may use the index to find rows.
bool is_allowed(const Index& index, std::span<const sql::IndexHint> hints);
/// Evaluates the access path's bounds and starts a scan within them.
Scan open_scan(const Table& table, const Access& access, const Env& env);

}  // namespace replsim
