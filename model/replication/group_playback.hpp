#pragma once

#include "model/exec/frame.hpp"
#include "model/exec/transaction.hpp"
#include "model/logging/session_log.hpp"
#include "model/replication/row_applier.hpp"

/// Runs a logged group again, on an applier's session or on a client that is fed by mysqlbinlog.
namespace replsim {

/// What those two do differently. `event` counts within the group.
class PlaybackRules {
 public:
  PlaybackRules() = default;
  PlaybackRules(const PlaybackRules&) = delete;
  PlaybackRules& operator=(const PlaybackRules&) = delete;
  virtual ~PlaybackRules() = default;

  /// Whether the group's BEGIN, and its COMMIT or ROLLBACK, get past the filters.
  virtual bool keeps_ends(const Group& group) = 0;
  /// Raises the error with which filters keep an XA transaction from ending.
  virtual void check_xa_end(const Context& /*context*/, const Group& /*group*/) {}
  /// Whether earlier groups have yet to commit, and this one may not do so first.
  virtual bool must_await_turn() const { return false; }
  /// Makes the statement's database current. False to pass the statement over.
  virtual bool enter(Context& context, const Query& query, const sql::Statement& statement, std::size_t event) = 0;
  /// The table that the rows go to, or nothing to pass them over.
  virtual std::optional<ObjectName> table_for(const Rows& rows, std::size_t event) = 0;
  /// The error to stop with, if any, for a statement that ended like this.
  virtual std::optional<Condition> judge(const Query& query, const Condition& outcome, std::size_t event) = 0;
  /// Whether to go on after a row that is missing, duplicate or against a foreign key.
  virtual bool tolerates_row(const Condition& error, std::size_t event) = 0;
  /// Whether to go on after the row events of a statement have failed.
  virtual bool tolerates_statement(const Condition& error, std::size_t event) = 0;
};

/// A place in a group. It is a value, so it can be parked while it waits for a lock.
class Playback {
 public:
  explicit Playback(GroupPtr group) : group_(std::move(group)) {}

  /// Goes on to the end of the group, or until it must wait. If it fails, it has rolled back.
  Execution resume(Context& context, PlaybackRules& rules);
  /// Likewise, but within the session's own transaction, which it neither begins nor ends.
  Execution run_events(Context& context, PlaybackRules& rules);
  /// The event that it has reached.
  std::size_t event() const { return at_; }
  bool is_ready_to_commit() const { return has_begun_ && at_ == group_->events.size(); }

 private:
  struct RowStatement {
    std::size_t first = 0;
    std::vector<std::optional<ObjectName>> tables;  // for each of its events
    StatementBracket bracket;
    bool has_tables = false;
    RowProgress progress;
  };

  void begin(Context& context, PlaybackRules& rules) const;
  void end(Context& context, PlaybackRules& rules) const;
  Execution run_query(Context& context, PlaybackRules& rules, const Query& query);
  Execution commit_in_turn(Context& context, PlaybackRules& rules);
  Execution run_rows(Context& context, PlaybackRules& rules);
  void open_rows(Context& context, PlaybackRules& rules);

  GroupPtr group_;
  bool has_begun_ = false;
  std::size_t at_ = 0;
  FrameStack statement_;
  std::optional<RowStatement> rows_;
};

/// SAVEPOINT and ROLLBACK TO, which no filter removes.
bool controls_transaction(const sql::Statement& statement);

}  // namespace replsim
