#include "model/exec/xa.hpp"

#include <algorithm>

#include "model/exec/transaction.hpp"

namespace replsim {
namespace {

using XaVerb = sql::Xa::Verb;
using XaOption = sql::Xa::Option;

[[noreturn]] void fail_xa_state(const Session& session) {
  constexpr std::array<std::string_view, 4> names{"ACTIVE", "IDLE", "PREPARED", "ROLLBACK ONLY"};
  const std::optional<XaBranch>& xa = session.transaction.xa;
  fail(ErrorCode::xa_wrong_state,
       "XAER_RMFAIL: The command cannot be executed when global transaction is in the {} state",
       xa ? names[static_cast<std::size_t>(xa->state)] : "NON-EXISTING");
}

[[noreturn]] void fail_unknown_xid() { fail(ErrorCode::xa_unknown_xid, "XAER_NOTA: Unknown XID"); }
[[noreturn]] void fail_xa_arguments() {
  fail(ErrorCode::xa_invalid_arguments, "XAER_INVAL: Invalid arguments (or unsupported command)");
}
[[noreturn]] void fail_outside_work() {
  fail(ErrorCode::xa_outside_work, "XAER_OUTSIDE: Some work is done outside global transaction");
}
[[noreturn]] void fail_xa_deadlock() {
  fail(ErrorCode::xa_deadlock, "XA_RBDEADLOCK: Transaction branch was rolled back: deadlock was detected");
}

std::string_view xa_checks(const Context& context) { return context.server.policy.value(Rule::xa_checks); }

/// An id that no session has.
SessionId unused_holder(const Instance& server) {
  SessionId holder = SessionId{1} << 31U;
  while (std::ranges::any_of(server.xa_transactions, [holder](const auto& one) { return one.second.owner == holder; }))
    ++holder;
  return holder;
}

void detach(Instance& server, Session& session) {
  XaRecord& record = server.xa_transactions.at(session.transaction.xa->xid);
  Store& store = server.store;
  record.owner = unused_holder(server);
  record.is_detached = true;
  record.is_rolled_back = server.policy.value(Rule::xa_checks) == "autocommit-first" && !session.is_applier &&
                          !session.transaction.has_tried_to_write &&
                          session.transaction.unsafe_rollback_flags.empty() && !record.is_logged;
  if (server.policy.value(Rule::xa_checks) == "transaction-first")
    record.unsafe_rollback_flags = session.transaction.unsafe_rollback_flags;
  store.hand_over(session.id, record.owner);
  store.transaction(record.owner).is_detached = true;
  store.transaction(record.owner).read_view.reset();
  for (const ObjectLock& held : std::vector(store.locks.of(record.owner).objects)) {
    if (held.hold == TableHold::reading && !server.policy.is_on(Rule::detached_xa_keeps_metadata_locks))
      store.locks.unlock(record.owner, held);
  }
  session.transaction = {};
}

class XaStatement {
 public:
  XaStatement(Context& context, const sql::Xa& statement)
      : context_(context), session_(context.session), statement_(statement), records_(context.server.xa_transactions) {}

  void run() {
    switch (statement_.verb) {
      case XaVerb::start: return start();
      case XaVerb::end: return end();
      case XaVerb::prepare: return prepare();
      case XaVerb::commit:
      case XaVerb::roll_back: return is_own() ? finish_own() : finish_detached();
      case XaVerb::recover: return recover();
    }
  }

 private:
  std::optional<XaBranch>& branch() const { return session_.transaction.xa; }
  bool is_in(XaState state) const { return branch() && branch()->state == state; }
  bool is_own() const {
    return branch() && branch()->xid == statement_.xid &&
           (xa_checks(context_) == "autocommit-first" || branch()->xid.format == statement_.xid.format);
  }
  bool commits() const { return statement_.verb == XaVerb::commit; }
  bool is_one_phase() const { return statement_.option == XaOption::one_phase; }

  void move_on(XaState from, XaState to) const {
    if (!is_in(from)) fail_xa_state(session_);
    if (!is_own()) fail_unknown_xid();
    branch()->state = to;
  }

  void start() const {
    if (statement_.option == XaOption::resume && is_in(XaState::idle)) return move_on(XaState::idle, XaState::active);
    if (statement_.option != XaOption::none) fail_xa_arguments();
    check_not_in_xa(session_);
    if (session_.in_active_transaction() || !session_.locked_tables.empty()) fail_outside_work();
    if (!records_.try_emplace(statement_.xid, XaRecord{statement_.xid, session_.id}).second)
      fail(ErrorCode::xa_duplicate_xid, "XAER_DUPID: The XID already exists");
    begin_transaction(context_, {});
    branch() = {statement_.xid};
  }

  void end() const {
    if (statement_.option != XaOption::none) fail_xa_arguments();
    if (is_in(XaState::rollback_only) && xa_checks(context_) != "autocommit-first") fail_xa_deadlock();
    move_on(XaState::active, XaState::idle);
  }

  void prepare() const {
    if (is_in(XaState::idle) && is_own() && !may_commit(context_)) return;
    move_on(XaState::idle, XaState::prepared);
    XaRecord& record = records_.at(statement_.xid);
    record.is_prepared = true;
    record.prepared_at = session_.running.cause.step;
    context_.log.prepare(record);
    context_.committer.end_transaction(true);
    if (context_.server.policy.is_on(Rule::xa_prepare_frees_read_locks)) {
      context_.store().locks.release_rows(session_.id, [](const RowLockKind& kind, std::string_view key) {
        return kind.mode == LockMode::shared || kind.span == LockSpan::gap || key == supremum;
      });
    }
    if (context_.settings().is_on(Variable::xa_detach_on_prepare) ||
        context_.settings().is_on(Variable::pseudo_replica_mode))
      detach(context_.server, session_);
  }

  void finish_own() const {
    if (commits() && is_in(XaState::rollback_only)) {
      finish(false);
      fail_xa_deadlock();
    }
    const bool is_wrong_phase = commits() && is_in(is_one_phase() ? XaState::prepared : XaState::idle);
    if (is_wrong_phase && xa_checks(context_) == "autocommit-first" && is_one_phase()) fail_xa_arguments();
    if (is_wrong_phase || is_in(XaState::active)) fail_xa_state(session_);
    if (!commits() || may_commit(context_)) finish(commits());
  }

  void finish_detached() const {
    const std::string_view checks = xa_checks(context_);
    const bool is_busy =
        checks == "transaction-first"
            ? session_.in_active_transaction() &&
                  (session_.transaction.begun || !context_.transaction.undo.empty() || context_.transaction.read_view)
            : session_.in_multi_statement_transaction();
    if (checks == "autocommit-first" && is_busy) fail_outside_work();
    if (checks == "autocommit-first" && is_one_phase()) fail_xa_arguments();
    if (branch() || (checks == "transaction-first" && is_busy)) fail_xa_state(session_);
    const auto found = records_.find(statement_.xid);
    if (found == records_.end() || !found->second.is_detached) fail_unknown_xid();
    if (is_busy) fail_xa_state(session_);
    context_.check_not_read_only();
    if (!context_.pass({ObjectLock::Object::commits, 0, TableHold::writing, ObjectLock::Duration::statement})) return;
    context_.store().hand_over(found->second.owner, session_.id);
    context_.store().forget_session(found->second.owner);
    branch() = {found->second.xid, XaState::prepared};
    session_.transaction.unsafe_rollback_flags = found->second.unsafe_rollback_flags;
    if (is_one_phase()) found->second.is_logged = false;  // so that it stays prepared on every replica
    const bool is_rolled_back = found->second.is_rolled_back;
    finish(commits());
    if (is_rolled_back) fail(ErrorCode::xa_rolled_back, "XA_RBROLLBACK: Transaction branch was rolled back");
  }

  void finish(bool is_committed) const {
    const XaRecord record = records_.extract(statement_.xid).mapped();
    if (record.is_prepared) context_.log.settle(record, is_committed);
    is_committed ? commit_last(context_) : roll_back(context_);
    session_.transaction = {};
    context_.committer.end_transaction(is_committed || record.is_prepared);
  }

  void recover() const {
    ResultSet result{{"formatID", "gtrid_length", "bqual_length", "data"}};
    for (const auto& [xid, record] : records_) {
      const std::string data = xid.gtrid + xid.bqual;
      std::array row{
          Value::unsigned_integer(xid.format), Value::unsigned_integer(xid.gtrid.size()),
          Value::unsigned_integer(xid.bqual.size()),
          Value::text(statement_.option == XaOption::convert_xid ? "0x" + to_hex(data) : data, {Collation::binary})};
      if (record.is_prepared) result.rows.push_back(Row::moved_from(row));
    }
    session_.running.result.rows = std::make_shared<const ResultSet>(std::move(result));
  }

  Context& context_;
  Session& session_;
  const sql::Xa& statement_;
  std::map<sql::Xid, XaRecord>& records_;
};

}  // namespace

void run_xa(Context& context, const sql::Xa& statement) {
  if (context.session.in_substatement()) not_modelled("XA in a function or trigger");
  if (context.server.policy.is_on(Rule::single_transaction_cache))
    not_modelled("XA in a release that does not log XA PREPARE");
  XaStatement(context, statement).run();
}

void check_not_in_xa(const Session& session) {
  if (session.transaction.xa) fail_xa_state(session);
}

void check_xa_is_active(const Context& context) {
  const std::optional<XaBranch>& xa = context.session.transaction.xa;
  if (!xa || xa->state == XaState::active) return;
  if (xa->state == XaState::rollback_only && xa_checks(context) == "xid-first")
    not_modelled(
        "going on in an XA transaction after a deadlock, where this release logs a group that no replica can apply");
  if (xa->state == XaState::rollback_only && xa_checks(context) == "transaction-first") fail_xa_deadlock();
  fail_xa_state(context.session);
}

void check_xa_allows_temporary_tables(const Session& session) {
  constexpr ErrorCode temporary_table_in_xa{4091};  // MariaDB has this number for an unknown sequence
  if (session.transaction.xa && session.settings.is_on(Variable::xa_detach_on_prepare))
    fail(temporary_table_in_xa,
         "XA: Temporary tables cannot be accessed inside XA transactions when xa_detach_on_prepare=ON");
}

void leave_xa(Instance& server, Session& session) {
  std::optional<XaBranch>& xa = session.transaction.xa;
  if (!xa) return;
  if (xa->state == XaState::prepared) return detach(server, session);
  server.xa_transactions.erase(xa->xid);
  xa.reset();
}

}  // namespace replsim
