#pragma once

#include <mutex>
#include <unordered_map>

#include "model/exec/dml/dml.hpp"
#include "model/exec/plan_assumptions.hpp"

namespace replsim {

/// An INSERT, UPDATE or DELETE whose names are resolved and whose access paths are chosen.
struct ChangePlan {
  FramePtr frame;  // at its start; each run takes a clone
  std::vector<sql::TableMention> written;
  sql::Mentions mentions;  // with those of the default expressions that it evaluates
};

/// The plans that a server has made. It changes no result, so all copies of a server share it, on any thread.
class PlanCache {
 public:
  /// Finds or makes the plan, opens the statement's tables and fills its slots. Null if the session must wait.
  std::shared_ptr<const ChangePlan> plan_for(Context& context, const sql::StatementPtr& statement);

 private:
  class SessionState;
  struct Entry;
  using EntryPtr = std::shared_ptr<const Entry>;
  /// The plans for one shape differ in their slots' types, their session's settings or their tables.
  using Entries = std::vector<EntryPtr>;

  EntryPtr find(Context& context, const sql::Statement& statement, std::span<const TypedValue> literals);
  void add(const sql::Statement& statement, EntryPtr entry);

  std::mutex mutex_;
  std::unordered_map<std::uint64_t, Entries> by_shape_;
  std::size_t text_bytes_ = 0;  // of the statements that have been added since it was last emptied
};

}  // namespace replsim
