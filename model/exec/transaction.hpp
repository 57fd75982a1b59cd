#pragma once

#include "model/exec/context.hpp"

/// Transactions, and the bracket that makes one statement atomic within them.
namespace replsim {

// Each of these may block the session instead, as may `lock_tables`.
void begin_transaction(Context& context, const sql::Begin& begin);
void end_transaction(Context& context, const sql::EndTransaction& end);

void commit(Context& context);
/// For a commit after which the statement does nothing more.
void commit_last(Context& context);
/// Returns false if a commit must wait for the global read lock. Under read_only, rolls back and raises its error.
[[nodiscard]] bool may_commit(Context& context);
void roll_back(Context& context);
/// What DDL and a few other statements do first. Returns false if it must wait.
[[nodiscard]] bool commit_implicitly(Context& context);
void run_savepoint(Context& context, const sql::Savepoint& savepoint);
void lock_tables(Context& context, const sql::LockTables& lock);
/// Rolls back, and gives up everything that the session holds.
void close_session(Context& context);
void drop_temporary_tables(Context& context);

/// Every table that a statement can reach is held before it starts, so a trigger never waits for one half-way.
[[nodiscard]] bool hold_for_statement(Context& context, const TableUse& use);

/// Records something that a rollback cannot undo.
void mark_unsafe_rollback(Session& session, UnsafeRollbackFlag rollback_flag);
Strictness strictness_of(SqlMode mode);

/// Opened before a statement is bound and closed when it ends. Closing a top-level one undoes it if it failed, and ends
/// the transaction under autocommit. One inside a trigger or function is part of its caller's.
class StatementBracket {
 public:
  void open(Context& context, Strictness strictness);
  /// Tells the log what is about to run. `change` is the statement, if it is an INSERT, UPDATE or DELETE. Throws if it
  /// cannot be logged, and returns false if it must wait for a table.
  [[nodiscard]] bool announce(Context& context, const sql::Mentions& mentions,
                              std::span<const sql::TableMention> written = {}, const sql::Statement* change = nullptr);
  /// Does nothing unless it is open.
  void close(Context& context, bool succeeded);

 private:
  bool is_open_ = false;
  bool is_top_level_ = false;
  bool has_begun_ = false;  // work on tables
  Strictness outer_strictness_ = Strictness::lenient;
  std::size_t changes_ = 0;
  std::size_t outer_callers_tables_ = 0;
  std::size_t outer_subqueries_ = 0;
  Row outer_slots_;
};

}  // namespace replsim
