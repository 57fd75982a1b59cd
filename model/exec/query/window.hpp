#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "model/exec/query/plan.hpp"

namespace replsim {

/// Whether it is one of the functions that need OVER.
bool is_window_function(std::string_view name);

/// A row of a query after grouping and HAVING, and before its select list.
struct WindowRow {
  std::vector<Row> rows;  // of each table
  std::vector<const Value*> pointers;
  std::vector<Value> aggregates;
  std::vector<Value> computed;

  Env env(Context& context, const Env* outer) const { return {context, pointers, outer, aggregates, computed}; }
};

/// Fills in each row's computed values, and leaves the rows in the order in which a server would go on with them.
void compute_windows(std::span<const WindowPlan> windows, std::vector<WindowRow>& rows, Context& context,
                     const Env* outer);

}  // namespace replsim
