// Since MySQL 5.5 a session has two caches. Non-transactional work goes through the statement cache, which is written
// when the statement ends, whether or not it failed. The transaction cache is written at commit, and at rollback only
// if it holds something that the rollback cannot undo.

#include "model/base/text.hpp"
#include "model/logging/logger.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

class TwoCacheLogger final : public Logger {
 public:
  using Logger::Logger;

  void close_statement(bool succeeded) override;
  void commit() override;
  void roll_back() override;
  void prepare(XaRecord& transaction) override;

 private:
  std::size_t log_savepoint(const std::string& name) override;
  void roll_back_cache(const std::string& savepoint, std::optional<std::size_t> position) override;
  Placement place_rows(const TableSchema& table) override;
  void log_change(QueryPtr query, bool targets_transactional) override;
  void log_definition(QueryPtr query) override;
  void log_temporary_definition(QueryPtr query, bool is_transactional) override;

  bool maps_table(bool transactional) const;
  void discard_overflow();
  bool must_keep_failed_statement() const;
  bool must_log_rollback() const;
  /// Null unless a transaction that ends without XA PREPARE is logged as an XA transaction.
  const sql::Xid* one_phase_xid() const;
  void forget_transaction();
};

Placement TwoCacheLogger::place_rows(const TableSchema& table) {
  const bool transactional = table.can_roll_back() || keeps_group_whole() ||
                             (state_.filling && server_.policy.is_on(Rule::create_select_is_one_group));
  return transactional ? Placement::with_transaction : Placement::at_statement_end;
}

/// Inside a transaction these cause no commit, so they go through the caches like changes to rows.
void TwoCacheLogger::log_temporary_definition(QueryPtr query, bool is_transactional) {
  if (!session_.in_multi_statement_transaction()) return log_definition(std::move(query));
  if (passes_filter(query->database)) log_change(std::move(query), is_transactional);
}

void TwoCacheLogger::discard_overflow() {
  if (state_.overflow == Overflow::transaction_cache) {
    if (must_keep_failed_statement()) not_modelled("a full transaction cache under a change that cannot be undone");
    return;
  }
  state_.statement_cache.clear();
  if (loses_statement()) commits_.flush_incident();
}

void TwoCacheLogger::log_change(QueryPtr query, bool targets_transactional) {
  const bool is_transactional = targets_transactional || session_.running.statement.changed_transactional;
  const LoggingState state = logging_state();
  const Touches touches = touches_of(session_.running.statement.facts.tables);

  Placement placement = Placement::at_statement_end;
  if (mixes_unsafely(touches, state)) {
    placement = Placement::held_as_mixed;
  } else if (is_transactional || keeps_group_whole()) {
    placement = Placement::with_transaction;
  } else if (state.has_cached_transaction && !state.direct && !state_.is_in_rows) {
    placement = Placement::held_behind_transactional;
  }
  if (query->inputs.file && placement != Placement::at_statement_end && !is_transactional && !keeps_group_whole() &&
      server_.policy.is_on(Rule::loaded_file_is_cached_by_table)) {
    std::vector<Event> file_alone;
    commits_.flush(file_alone, Group::Ending::commit);
  }
  if (placement != Placement::at_statement_end && !session_.running.statement.unsafe_rollback_flags.empty())
    state_.must_log_rollback = true;
  if (placement != Placement::at_statement_end && touches.has(Touch::reads_temporary_n))
    state_.has_cached_temporary_change = true;
  cache({session_.running.cause.step, placement, std::move(query)});
  check_room(placement);
}

void TwoCacheLogger::log_definition(QueryPtr query) {
  if (!passes_filter(query->database)) return;
  if (keeps_group_whole()) {
    cache({session_.running.cause.step, Placement::with_transaction, std::move(query)});
    state_.statement_start = state_.transaction_cache.size();
    return;
  }
  std::vector<Event> events{{session_.running.cause.step, Placement::at_once, std::move(query), state_.ground}};
  commits_.flush(events, Group::Ending::none);
}

bool TwoCacheLogger::must_keep_failed_statement() const {
  const UnsafeRollbackFlags left = session_.running.statement.unsafe_rollback_flags;
  if (left.intersects({UnsafeRollbackFlag::created_temporary, UnsafeRollbackFlag::dropped_temporary})) return true;
  if (!server_.policy.is_on(Rule::rollback_logged_by_format)) return !left.empty() && !state_.logs_rows;
  if (!session_.in_multi_statement_transaction()) return must_log_rollback();
  const BinlogFormat format = session_.settings.format();
  return format == BinlogFormat::statement ? !left.empty()
                                           : format == BinlogFormat::mixed && state_.has_cached_temporary_change;
}

bool TwoCacheLogger::must_log_rollback() const {
  if (!server_.policy.is_on(Rule::rollback_logged_by_format)) return state_.must_log_rollback;
  const UnsafeRollbackFlags left = session_.transaction.unsafe_rollback_flags;
  const BinlogFormat format = session_.settings.format();
  const bool stands_alone = !session_.in_multi_statement_transaction();
  if (const auto& xa = session_.transaction.xa; xa && xa->state == XaState::idle && !left.empty()) return true;
  return left.intersects({UnsafeRollbackFlag::created_temporary, UnsafeRollbackFlag::dropped_temporary}) ||
         (format == BinlogFormat::statement ? !left.empty()
                                            : format == BinlogFormat::mixed && (state_.has_cached_temporary_change ||
                                                                                (stands_alone && !left.empty())));
}

/// Whether the statement's first row brought a table map into that kind of table's cache.
bool TwoCacheLogger::maps_table(bool transactional) const {
  const bool has_rows = !state_.statement_cache.empty() || state_.transaction_cache.size() > state_.statement_start;
  return has_rows && state_.logs_rows && server_.policy.is_on(Rule::locked_tables_are_mapped) &&
         std::ranges::any_of(session_.running.statement.facts.tables, [&](const TableUse& use) {
           return (use.written || use.is_read_for_update) && !use.schema->temporary &&
                  use.schema->can_roll_back() == transactional && binlog_.filter.passes(use.schema->name.database);
         });
}

/// Aria cannot take part in a two-phase commit.
bool writes_aria(const TableUse& use) { return use.written && use.schema->engine == Engine::aria; }

void TwoCacheLogger::close_statement(bool succeeded) {
  std::vector<Event>& own = state_.statement_cache;
  // A CALL ends by warning of all that was found unsafe in it, logged or not.
  if (!succeeded && session_.running.statement.unsafe_rollback_flags.empty() && !session_.running.activations.empty())
    warn_client();
  if (state_.overflow != Overflow::none) discard_overflow();
  const bool has_events = !own.empty() || state_.transaction_cache.size() > state_.statement_start;
  if (has_events) commits_.prepare();
  state_.is_read_write |=
      succeeded && (has_events || (is_logging() && session_.running.statement.used_engine_transaction));
  const bool joins_commit = succeeded && !session_.in_multi_statement_transaction() &&
                            !state_.transaction_cache.empty() &&
                            server_.policy.is_on(Rule::mixed_statement_is_one_group) &&
                            std::ranges::none_of(session_.running.statement.facts.tables, writes_aria);
  if (joins_commit) state_.transaction_cache.insert(state_.transaction_cache.begin(), own.begin(), own.end());
  state_.has_bare_table_map = state_.has_bare_table_map || (succeeded && maps_table(true));
  if (!joins_commit && (!own.empty() || maps_table(false))) commits_.flush(own, Group::Ending::commit);
  own.clear();
  if (!succeeded && !must_keep_failed_statement()) state_.transaction_cache.resize(state_.statement_start);
  state_.statement_start = state_.transaction_cache.size();
  forget_statement();
}

void TwoCacheLogger::forget_transaction() {
  state_.transaction_cache.clear();
  state_.statement_start = 0;
  state_.commit.last_committed.reset();
  state_.savepoints.clear();
  state_.is_enlisted = false;
  state_.is_read_write = false;
  state_.has_bare_table_map = false;
  state_.must_log_rollback = false;
  state_.has_cached_temporary_change = false;
}

const sql::Xid* TwoCacheLogger::one_phase_xid() const {
  const std::optional<XaBranch>& xa = session_.transaction.xa;
  return xa && server_.policy.is_on(Rule::xa_one_phase_is_logged_as_xa) ? &xa->xid : nullptr;
}

void TwoCacheLogger::prepare(XaRecord& transaction) {
  const bool asks_log = server_.policy.is_on(Rule::xa_is_logged_without_events);
  transaction.is_logged = state_.has_cached_transaction() || (asks_log && state_.is_read_write);
  transaction.is_read_only_for_log = asks_log && !state_.is_read_write;
  if (transaction.is_logged) commits_.flush(state_.transaction_cache, Group::Ending::prepare, &transaction.xid);
  forget_transaction();
}

void TwoCacheLogger::commit() {
  if (keeps_group_whole()) return;
  if (state_.has_cached_transaction()) commits_.flush(state_.transaction_cache, Group::Ending::commit, one_phase_xid());
  forget_transaction();
}

void TwoCacheLogger::roll_back() {
  // An applier that fails will try the same GTID again.
  const bool is_retried =
      session_.is_applier && state_.commit.next.state == NextGtid::State::owned && state_.commit.relayed->has_failed;

  if (must_log_rollback() && !state_.transaction_cache.empty() && !is_retried)
    commits_.flush(state_.transaction_cache, Group::Ending::rollback, one_phase_xid());
  forget_transaction();
}

std::size_t TwoCacheLogger::log_savepoint(const std::string& name) {
  cache({session_.running.cause.step, Placement::with_transaction,
         make_query(sql::Text::of("SAVEPOINT " + quote_identifier(name)))});
  state_.statement_start = state_.transaction_cache.size();
  return state_.statement_start;
}

void TwoCacheLogger::roll_back_cache(const std::string& savepoint, std::optional<std::size_t> position) {
  // A savepoint from before the first event is not in the log, so all that is there ends.
  const bool left_something =
      server_.policy.is_on(Rule::rollback_logged_by_format) && !session_.transaction.unsafe_rollback_flags.empty();
  if (!position) {
    if (left_something && !state_.transaction_cache.empty())
      commits_.flush(state_.transaction_cache, Group::Ending::rollback);
    return roll_back();
  }
  if (state_.must_log_rollback || left_something) {
    cache({session_.running.cause.step, Placement::with_transaction,
           make_query(sql::Text::of("ROLLBACK TO " + quote_identifier(savepoint)))});
  } else {
    state_.transaction_cache.resize(*position);
  }
  state_.statement_start = state_.transaction_cache.size();
}

}  // namespace

std::unique_ptr<Logger> make_two_cache_logger(const LoggerHome& home) { return std::make_unique<TwoCacheLogger>(home); }

}  // namespace replsim
