#pragma once

#include "model/exec/dml/load.hpp"
#include "model/exec/dml/returning.hpp"
#include "model/exec/dml/target.hpp"
#include "model/exec/query/plan.hpp"

namespace replsim {

/// In `updates`, source 0 is the existing row, 1 the row that was to be inserted, and 2 the query's row.
struct InsertPlan {
  Target target;
  std::vector<std::size_t> columns;
  std::vector<std::vector<ColumnAssignment>> rows;
  QueryPlanPtr query;
  std::optional<LoadPlan> load;
  bool reads_own_table = false;  // so that the server passes the query's rows through a temporary table
  bool ignore = false;
  sql::OnDuplicate on_duplicate = sql::OnDuplicate::fail;
  std::optional<Target> update_target;
  std::vector<ColumnAssignment> updates;
  Returning returning;
};

FramePtr insert_frame(InsertPlan plan);

}  // namespace replsim
