#pragma once

#include "model/exec/query/plan.hpp"

namespace replsim {

struct QueryOptions {
  std::uint64_t enough = ~std::uint64_t{0};  // it may stop once it has this many rows
  std::uint64_t* found_rows = nullptr;       // receives the count that there would be without LIMIT
};

/// The rows of a query. This only reads and locks, so it may be started over after a wait.
std::vector<Row> run_query(const QueryPlan& plan, Context& context, const Env* outer, const QueryOptions& options = {});

class JoinCursor;
/// The query's SELECT, if it can hand each row on before it reads the next.
const SelectPlan* streamable(const QueryPlan& plan);
/// Empty at the end. LIMIT is left to the caller.
Row next_streamed_row(const SelectPlan& plan, JoinCursor& cursor, Context& context);

Key key_of(std::span<const Value> values);
/// `outputs` is the row of the result, where it has been worked out already.
Key sort_key_of(std::span<const SortKey> order, const Env& env, const Row& outputs = {});

}  // namespace replsim
