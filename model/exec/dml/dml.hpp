#pragma once

#include "model/exec/frame.hpp"
#include "model/exec/query/plan.hpp"

/// Statements that change rows.
namespace replsim {

struct BoundChange {
  FramePtr frame;  // leaves the count of affected rows in the session's result
  std::vector<sql::TableMention> written;
  std::vector<sql::StoredExprPtr> defaults;  // the default expressions that it evaluates
};

BoundChange bind_change(Context& context, const sql::Insert& insert);
BoundChange bind_change(Context& context, const sql::Update& update);
BoundChange bind_change(Context& context, const sql::Delete& erase);

/// Returns whether this is an INSERT DELAYED that the server would hand to its delayed-insert thread, instead of
/// running it as a plain INSERT. Raises 1616 (ER_DELAYED_NOT_SUPPORTED) if it would, but the table is InnoDB.
bool is_delayed(const Context& context, const sql::Insert& insert, const Facts& facts);

/// The second half of CREATE ... SELECT: the query's columns go to the columns of the same names.
FramePtr fill_frame(Context& context, const Table& table, const QueryPlanPtr& query, const sql::CreateTable& create);

/// What a statement that changes rows takes on the tables that it only reads.
std::optional<LockMode> read_lock_for_change(const Context& context);

}  // namespace replsim
