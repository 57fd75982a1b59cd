#include "model/exec/transaction.hpp"

#include "model/base/text.hpp"
#include "model/exec/dml/dml.hpp"
#include "model/exec/privileges.hpp"
#include "model/exec/xa.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

void warn_of_incomplete_rollback(Context& context, bool to_savepoint) {
  Session& session = context.session;
  const UnsafeRollbackFlags left = session.transaction.unsafe_rollback_flags;
  const bool names_temporary = context.server.policy.is_on(Rule::temporary_rollback_warns);
  if (left.has(UnsafeRollbackFlag::changed_nontransactional) || (to_savepoint && !names_temporary && !left.empty())) {
    session.running.diagnostics.warn(ErrorCode::incomplete_rollback,
                                     "Some non-transactional changed tables couldn't be rolled back");
  }
  if (!names_temporary) return;
  if (left.has(UnsafeRollbackFlag::created_temporary)) {
    session.running.diagnostics.warn(ErrorCode::created_temporary_not_rolled_back,
                                     "The creation of some temporary tables could not be rolled back.");
  }
  if (left.has(UnsafeRollbackFlag::dropped_temporary)) {
    session.running.diagnostics.warn(
        ErrorCode::dropped_temporary_not_rolled_back,
        "Some temporary tables were dropped, but these operations could not be rolled back.");
  }
}

void unlock_tables(Context& context) {
  context.session.locked_tables.clear();
  context.store().locks.release(context.session.id, ObjectLock::Duration::until_unlocked);
}

constexpr std::array<ObjectLock, 2> global_read_lock{{
    {ObjectLock::Object::changes, 0, TableHold::global_read, ObjectLock::Duration::until_released},
    {ObjectLock::Object::commits, 0, TableHold::global_read, ObjectLock::Duration::until_released},
}};

void take_global_read_lock(Context& context) {
  require_privilege(context, {"reload", "flush_tables"});
  if (!context.session.locked_tables.empty())
    fail(ErrorCode::locked_or_active_transaction,
         "Can't execute the given command because you have active locked tables");
  if (commit_implicitly(context) &&
      std::ranges::all_of(global_read_lock, [&context](const ObjectLock& lock) { return context.lock(lock); }))
    context.session.holds_global_read_lock = true;
}

/// A key in which the statement leaves a NULL can have no duplicate.
std::ptrdiff_t filled_unique_keys(const TableSchema& table, const sql::Insert& insert) {
  const auto is_filled = [&](const IndexPart& part) {
    const Column& column = table.columns[part.column];
    const auto is_it = [&column](const std::string& name) { return same_word(name, column.name); };
    return !insert.columns || !column.default_value || !column.default_value->is_null() ||
           std::ranges::any_of(*insert.columns, is_it);
  };
  return std::ranges::count_if(table.indexes, [&](const Index& index) {
    return index.is_unique() && std::ranges::all_of(index.parts, is_filled);
  });
}

/// Whether an engine takes part in the statement's transaction. Aria does, though it cannot roll back.
bool enlists_engine(const Facts& facts) {
  return std::ranges::any_of(facts.tables, [](const TableUse& use) {
    return use.schema->can_roll_back() || use.schema->engine == Engine::aria;
  });
}

bool has_used_aria(const Context& context) {
  const Store& store = context.store();
  return std::ranges::any_of(context.store().locks.of(context.session.id).objects, [&store](const ObjectLock& held) {
    return held.object == ObjectLock::Object::definition && held.duration == ObjectLock::Duration::transaction &&
           store.has_table(held.table) && store.table(held.table).schema().engine == Engine::aria;
  });
}

void run_commit(Context& context, bool may_wait) {
  context.log.commit();
  context.session.transaction = {};
  context.committer.commit_in_engine(may_wait);
}

void reset_statement(Context& context) {
  StatementState& statement = context.session.running.statement;
  std::vector<TableId> open_tables = std::move(statement.open_tables);  // for its capacity
  open_tables.clear();
  const Microseconds fixed_time = context.settings().number(Variable::timestamp);
  statement = {.now = fixed_time != 0 ? fixed_time : context.server.clock, .open_tables = std::move(open_tables)};
  context.diagnostics().irreversible = false;
}

}  // namespace

Strictness strictness_of(SqlMode mode) {
  return mode.has(Mode::strict_all_tables)     ? Strictness::always
         : mode.has(Mode::strict_trans_tables) ? Strictness::until_irreversible
                                               : Strictness::lenient;
}

bool hold_for_statement(Context& context, const TableUse& use) {
  if (!context.hold_table(context.store().table(use.id), use.written ? TableHold::writing : TableHold::reading))
    return false;
  if (use.schema->can_roll_back() || use.schema->temporary || use.schema->is_sequence) return true;
  return context.lock({ObjectLock::Object::table_data, use.id, use.written ? TableHold::exclusive : TableHold::reading,
                       ObjectLock::Duration::statement});
}

void mark_unsafe_rollback(Session& session, UnsafeRollbackFlag rollback_flag) {
  session.running.statement.unsafe_rollback_flags.add(rollback_flag);
  session.transaction.unsafe_rollback_flags.add(rollback_flag);
  session.running.diagnostics.irreversible = true;
}

void commit(Context& context) { run_commit(context, false); }

void roll_back(Context& context) {
  context.store().roll_back(context.transaction);
  context.log.roll_back();
  warn_of_incomplete_rollback(context, false);
  // An XA transaction lasts until an XA statement ends it.
  std::optional<XaBranch> xa = std::exchange(context.session.transaction, {}).xa;
  if (xa) context.session.transaction = {.begun = true, .xa = XaBranch{std::move(xa->xid), XaState::rollback_only}};
}

void commit_last(Context& context) { run_commit(context, context.session.running.activations.empty()); }

bool may_commit(Context& context) {
  const auto is_temporary = [&context](const Undo& undo) {
    return context.store().tables().contains(undo.table) && context.store().table(undo.table).schema().temporary;
  };
  if (std::ranges::all_of(context.transaction.undo, is_temporary)) return true;
  if (!context.pass({ObjectLock::Object::commits, 0, TableHold::writing, ObjectLock::Duration::statement}))
    return false;
  try {
    context.check_not_read_only();
  } catch (const SqlError&) {
    roll_back(context);
    throw;
  }
  return true;
}

namespace {

bool admit_commit(Context& context) {
  if (context.session.in_substatement())
    fail(ErrorCode::commit_in_substatement,
         "Explicit or implicit commit is not allowed in stored function or trigger.");
  check_not_in_xa(context.session);
  return may_commit(context);
}

}  // namespace

bool commit_implicitly(Context& context) {
  if (!admit_commit(context)) return false;
  commit(context);
  return true;
}

void begin_transaction(Context& context, const sql::Begin& begin) {
  if (begin.read_only == false) context.check_not_read_only();
  Session& session = context.session;
  // SET TRANSACTION applies to the next transaction, which is this one.
  const bool inherits = !session.in_active_transaction() || context.server.policy.is_on(Rule::begin_keeps_isolation);
  const TransactionState next = inherits ? session.transaction : TransactionState{};
  if (!commit_implicitly(context)) return;
  unlock_tables(context);
  session.transaction = {
      .begun = true, .isolation = next.isolation, .read_only = begin.read_only ? begin.read_only : next.read_only};
  if (begin.consistent_snapshot && session.isolation() == Isolation::repeatable_read)
    context.transaction.read_view = context.store().open_read_view();
}

void end_transaction(Context& context, const sql::EndTransaction& end) {
  check_not_in_xa(context.session);
  const TransactionState ended = context.session.transaction;
  if (end.commit || context.session.in_substatement()) {
    if (!admit_commit(context)) return;
    commit_last(context);
  } else if (context.session.rollback_hold != RollbackHold::none) {
    context.store().roll_back(context.transaction);
    context.session.rollback_hold = RollbackHold::reached;
    context.session.running.wait = WaitReason::held_rollback;
    return;
  } else {
    roll_back(context);
  }
  context.committer.end_transaction(end.commit);
  if (end.chain)
    context.session.transaction = {.begun = true, .isolation = ended.isolation, .read_only = ended.read_only};
}

void run_savepoint(Context& context, const sql::Savepoint& savepoint) {
  Session& session = context.session;
  check_xa_is_active(context);
  std::vector<SavepointMark>& marks = session.transaction.savepoints;
  const auto found = std::ranges::find_if(
      marks, [&savepoint](const SavepointMark& mark) { return same_word(mark.name, savepoint.name); });
  if (savepoint.action == sql::Savepoint::Action::set) {
    if (!session.in_multi_statement_transaction() && !session.in_substatement()) return;
    if (found != marks.end()) marks.erase(found);
    if (has_used_aria(context))
      fail(ErrorCode::engine_lacks_feature, "The storage engine for the table doesn't support SAVEPOINT");
    context.log.set_savepoint(savepoint.name);
    marks.push_back({savepoint.name, context.transaction.undo.size()});
    return;
  }
  if (found == marks.end()) fail(ErrorCode::does_not_exist, "SAVEPOINT {} does not exist", savepoint.name);
  const bool rolls_back = savepoint.action == sql::Savepoint::Action::roll_back;
  if (rolls_back) {
    context.store().roll_back_to(context.transaction, found->changes);
    context.log.roll_back_to(found->name);
    warn_of_incomplete_rollback(context, true);
  }
  marks.erase(rolls_back ? found + 1 : found, marks.end());
}

void lock_tables(Context& context, const sql::LockTables& lock) {
  Session& session = context.session;
  if (lock.global) return take_global_read_lock(context);
  if ((!lock.items.empty() || !session.locked_tables.empty()) && !commit_implicitly(context)) return;
  if (!session.locked_tables.empty()) unlock_tables(context);
  if (lock.items.empty()) {
    context.store().locks.release(session.id, ObjectLock::Duration::until_released);
    session.holds_global_read_lock = false;
    return;
  }
  reset_statement(context);
  std::vector<sql::LockTables::Item> items = lock.items;
  try {
    for (sql::LockTables::Item& item : items) {
      item.name = context.resolve(item.name);
      if (context.store().catalog().find(&Database::views, item.name.database, item.name.name) != nullptr)
        not_modelled("LOCK TABLES on a view");
      context.open_table(item.name, item.write ? TableHold::locked_for_write : TableHold::locked_for_read);
      constexpr ObjectLock changes{ObjectLock::Object::changes, 0, TableHold::writing,
                                   ObjectLock::Duration::until_unlocked};
      if (context.is_blocked() || (item.write && !context.lock(changes))) return;
    }
  } catch (const SqlError&) {
    unlock_tables(context);
    throw;
  }
  session.locked_tables = std::move(items);
}

void close_session(Context& context) {
  Session& session = context.session;
  leave_xa(context.server, session);
  roll_back(context);
  context.committer.end_transaction(false);
  context.committer.set_next_gtid("AUTOMATIC");
  drop_temporary_tables(context);
  std::erase_if(context.server.named_locks, [&session](const auto& lock) { return lock.second.first == session.id; });
  context.server.event_waits.erase(session.id);
}

void drop_temporary_tables(Context& context) {
  Session& session = context.session;
  reset_statement(context);
  // An applier has those of many threads, and the log must say whose each was.
  std::map<std::int64_t, ddl::TablesDropped> by_thread;
  for (const auto& [name, id] : std::exchange(session.temporary_tables, {})) {
    ddl::TablesDropped& dropped =
        by_thread.try_emplace(name.first, ddl::TablesDropped{.if_exists = true, .on_disconnect = true}).first->second;
    dropped.temporary.push_back({name.second, id, context.store().table(id).schema().is_transactional()});
    context.store().remove_table(id);
  }
  for (const auto& [thread, dropped] : by_thread) {
    session.settings.set(Variable::pseudo_thread_id, thread);
    context.log.notify(dropped);
  }
}

void StatementBracket::open(Context& context, Strictness strictness) {
  StatementState& statement = context.session.running.statement;
  is_top_level_ = !context.session.in_substatement();
  if (is_top_level_) {
    reset_statement(context);
    context.store().locks.of(context.session.id).locks_gaps = context.session.isolation() >= Isolation::repeatable_read;
  }
  outer_strictness_ = std::exchange(context.diagnostics().strictness, strictness);
  context.diagnostics().blank_is_no_number = context.server.policy.is_on(Rule::blank_is_no_number);
  outer_callers_tables_ = std::exchange(statement.callers_tables, statement.open_tables.size());
  outer_subqueries_ = statement.subqueries.size();
  outer_slots_ = statement.slots;
  changes_ = context.transaction.undo.size();
  is_open_ = true;
}

bool StatementBracket::announce(Context& context, const sql::Mentions& mentions,
                                std::span<const sql::TableMention> written, const sql::Statement* change) {
  if (!is_top_level_) return true;
  Session& session = context.session;
  Facts& facts = session.running.statement.facts = gather_facts(context, mentions, written);
  if (change != nullptr && facts.limits > 0) facts.own_limit = own_limit_of(context, *change);
  const auto* insert = change != nullptr ? change->as<sql::Insert>() : nullptr;
  if (insert != nullptr && is_delayed(context, *insert, facts)) facts.unsafe_reasons.add(UnsafeReason::insert_delayed);
  if (insert != nullptr && facts.unsafe_reasons.has(UnsafeReason::upsert_on_several_keys) &&
      context.server.policy.is_on(Rule::upsert_counts_only_filled_keys) &&
      filled_unique_keys(*facts.tables.front().schema, *insert) < 2)
    facts.unsafe_reasons.remove(UnsafeReason::upsert_on_several_keys);
  if (!facts.tables.empty()) check_xa_is_active(context);
  if (session.transaction.xa && !facts.tables.empty()) facts.unsafe_reasons.add(UnsafeReason::xa);
  session.running.statement.changes_rows_itself = !written.empty();
  if (!facts.tables.empty() && (change == nullptr || change->as<sql::Insert>() == nullptr))
    session.transaction.bulk_insert_start.reset();
  for (const TableUse& use : facts.tables) {
    if (!hold_for_statement(context, use)) return false;
  }
  context.log.open_statement();
  has_begun_ = !session.running.statement.facts.tables.empty();
  session.transaction.has_used_tables |= session.in_multi_statement_transaction() && enlists_engine(facts);
  return true;
}

void StatementBracket::close(Context& context, bool succeeded) {
  if (!std::exchange(is_open_, false)) return;
  Session& session = context.session;
  StatementState& statement = session.running.statement;
  session.running.diagnostics.strictness = outer_strictness_;
  statement.open_tables.resize(std::exchange(statement.callers_tables, outer_callers_tables_));
  statement.subqueries.resize(outer_subqueries_);
  statement.slots = std::move(outer_slots_);
  // The engine hears of it only now, so it does not spare the statement that is still making the change.
  context.transaction.changed_nontransactional |=
      statement.unsafe_rollback_flags.has(UnsafeRollbackFlag::changed_nontransactional);
  if (!is_top_level_) return;
  if (std::exchange(session.running.is_undone_at_end, false) || !succeeded)
    context.store().roll_back_to(context.transaction,
                                 std::min(changes_, session.transaction.bulk_insert_start.value_or(changes_)));
  context.log.close_statement(succeeded);
  session.transaction.has_tried_to_write |= succeeded && statement.used_engine_transaction;

  if (session.isolation() <= Isolation::read_committed) context.transaction.read_view.reset();
  context.store().locks.release(session.id, ObjectLock::Duration::statement);
  if (context.transaction.is_doomed) return roll_back(context);
  // A statement that reaches no table starts no transaction, so SET TRANSACTION still waits for one.
  if (session.in_multi_statement_transaction() || (!has_begun_ && statement.unsafe_rollback_flags.empty())) {
    if (!session.in_multi_statement_transaction())
      context.store().locks.release(session.id, ObjectLock::Duration::transaction);
    return;
  }
  // A procedure's statements remember what the earlier ones left, so a later ROLLBACK in it still warns.
  const UnsafeRollbackFlags unsafe_rollback_flags = session.transaction.unsafe_rollback_flags;
  if (succeeded) {
    commit_last(context);
  } else {
    // Where neither the log nor an engine takes part, there is no rollback to call incomplete.
    const bool has_participant = context.log_status.is_enlisted || enlists_engine(statement.facts);
    session.transaction.unsafe_rollback_flags =
        has_participant ? statement.unsafe_rollback_flags : UnsafeRollbackFlags{};
    roll_back(context);
  }
  if (!session.running.activations.empty()) session.transaction.unsafe_rollback_flags = unsafe_rollback_flags;
}

}  // namespace replsim
