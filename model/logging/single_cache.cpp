// Until MySQL 5.5 a session has one cache. Rows of any engine go into it, and so does any statement once it holds
// something; a statement on non-transactional tables alone otherwise goes straight to the log.
//
// What becomes of the cache is decided when a transaction ends, and when a statement ends that has *enlisted* the log.
// The rules of that second decision changed with almost every release of 5.1.

#include "model/base/text.hpp"
#include "model/logging/logger.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

class SingleCacheLogger final : public Logger {
 public:
  using Logger::Logger;

  void open_row_event() override {
    Logger::open_row_event();
    state_.single.keeps_log = true;
  }

  void close_statement(bool succeeded) override {
    if (std::exchange(state_.single.has_statement_enlisted, false)) {
      succeeded ? end_successful_statement() : end_failed_statement();
      unmark();
    }
    if (!session_.in_multi_statement_transaction()) state_.single.keeps_log = false;
    state_.statement_start = events().size();
    forget_statement();
  }

  void commit() override {
    flush(Group::Ending::commit);
    forget_transaction();
  }

  void roll_back() override {
    end_with_rollback();
    forget_transaction();
  }

  void prepare(XaRecord& /*record*/) override { broken("XA is refused where there is a single cache"); }

 private:
  void open_definition(const sql::Definition& definition) override {
    Logger::open_definition(definition);
    const auto* create = std::get_if<sql::CreateTable>(&definition.node);
    if (definition.concerns_temporary_tables() && (create == nullptr || !create->query)) state_.single.keeps_log = true;
  }

  std::size_t log_savepoint(const std::string& name) override {
    const std::size_t position = events().size();
    cache_savepoint_statement("SAVEPOINT " + quote_identifier(name));
    return position;
  }

  void roll_back_cache(const std::string& savepoint, std::optional<std::size_t> position) override {
    if (!position) {
      end_with_rollback();
      state_.is_enlisted = false;
    } else if (must_log_rollback()) {
      cache_savepoint_statement("ROLLBACK TO " + quote_identifier(savepoint));
    } else {
      cut(*position);
    }
  }

  std::vector<Event>& events() { return state_.transaction_cache; }
  bool is_on(Rule rule) const { return server_.policy.is_on(rule); }

  Placement place_rows(const TableSchema& table) override {
    const bool is_first_table = events().size() == state_.statement_start;
    enlist(is_first_table && table.can_roll_back());
    return table.can_roll_back() ? Placement::with_transaction : Placement::held_as_rows;
  }

  void log_change(QueryPtr query, bool targets_transactional) override {
    const bool is_transactional =
        targets_transactional || has_other_transactional_target() ||
        (session_.running.statement.used_engine_transaction && is_on(Rule::mixed_statement_uses_cache));
    if (!is_transactional && events().empty()) {
      std::vector<Event> alone{{session_.running.cause.step, Placement::at_once, std::move(query), state_.ground}};
      return commits_.flush(alone, Group::Ending::none);
    }
    const Placement placement = !is_transactional ? Placement::held_behind_transactional
                                : session_.running.statement.unsafe_rollback_flags.empty() ? Placement::with_transaction
                                                                                           : Placement::held_as_mixed;
    enlist(false);
    cache({session_.running.cause.step, placement, std::move(query)});
    check_room(placement);
  }

  /// A DELETE from several tables counts those that it names, and an UPDATE those that it changed.
  bool has_other_transactional_target() const {
    const Facts& facts = session_.running.statement.facts;
    return (facts.only_deletes || session_.running.statement.changed_transactional) &&
           std::ranges::any_of(std::span(facts.tables).first(facts.own_targets),
                               [](const TableUse& use) { return use.written && use.schema->can_roll_back(); });
  }

  /// Only CREATE ... SELECT has a target.
  void log_definition(QueryPtr query) override {
    const StatementState& statement = session_.running.statement;
    if (passes_filter(query->database))
      log_change(std::move(query),
                 statement.changes_rows_itself && statement.facts.tables.front().schema->can_roll_back());
  }

  void log_temporary_definition(QueryPtr query, bool /*is_transactional*/) override {
    log_definition(std::move(query));
  }

  /// These run outside any statement's bracket, and change no table.
  void cache_savepoint_statement(std::string text) {
    if (!is_logging() || !passes_filter(session_.database)) return;
    enlist(false);
    cache({session_.running.cause.step, Placement::with_transaction, make_query(sql::Text::of(std::move(text)))});
    if (std::exchange(state_.single.has_statement_enlisted, false)) state_.single.has_earlier_statement = true;
    state_.statement_start = events().size();
    unmark();
  }

  void enlist(bool begins_with_transactional_rows) {
    SingleCache& single = state_.single;
    if (single.mark || !(events().empty() || begins_with_transactional_rows || is_on(Rule::every_write_enlists_log)))
      return;
    single.mark = events().size();
    single.has_statement_enlisted = true;
    state_.is_enlisted = true;
  }

  /// A mark that is left keeps later statements from enlisting.
  void unmark() {
    if (is_on(Rule::failed_statement_rows_discarded)) state_.single.mark.reset();
  }

  bool statement_changed_nontransactional() const {
    return session_.running.statement.unsafe_rollback_flags.has(UnsafeRollbackFlag::changed_nontransactional) &&
           (!session_.running.statement.is_row_event || is_on(Rule::applied_rows_count_as_changes));
  }

  void end_successful_statement() {
    const bool is_mixed = session_.running.statement.used_engine_transaction;
    const Rule rule = is_mixed ? Rule::first_mixed_statement_waits_for_commit : Rule::flush_early_nontrans_rows;
    const bool is_early =
        !state_.single.has_earlier_statement && statement_changed_nontransactional() && is_on(rule) != is_mixed;
    if (!session_.in_multi_statement_transaction()) {
      flush(Group::Ending::commit);
    } else if (is_early) {
      flush_early(Group::Ending::commit, rule);
    }
    state_.single.has_earlier_statement = !events().empty();
  }

  void end_failed_statement() {
    const bool is_lasting = statement_changed_nontransactional() || state_.single.keeps_log;
    const bool in_transaction = session_.in_multi_statement_transaction();
    if (state_.overflow != Overflow::none || !is_lasting) {
      if (is_lasting && loses_statement()) state_.single.has_incident = true;
      in_transaction ? cut(state_.single.mark.value_or(0)) : discard();
      return;
    }
    const bool is_early_rows = !state_.single.has_earlier_statement && state_.logs_rows;
    if (!in_transaction) {
      flush(Group::Ending::rollback);
    } else if (is_early_rows && is_on(Rule::flush_early_failed_mixed_rows)) {
      flush_early(Group::Ending::rollback, Rule::flush_early_failed_mixed_rows);
    } else if (!is_early_rows && !is_on(Rule::failed_statement_keeps_transaction)) {
      flush_early(Group::Ending::rollback, Rule::failed_statement_keeps_transaction);
    } else if (state_.single.keeps_log) {
      flush_early(Group::Ending::rollback, Rule::single_transaction_cache);
    }
  }

  bool must_log_rollback() const {
    return state_.single.keeps_log ||
           session_.transaction.unsafe_rollback_flags.has(UnsafeRollbackFlag::changed_nontransactional);
  }

  void end_with_rollback() { must_log_rollback() ? flush(Group::Ending::rollback) : discard(); }

  void flush_early(Group::Ending ending, Rule rule) {
    for (Event& event : events()) {
      event.placement = Placement::flushed_early;
      event.flushed_by = rule;
    }
    flush(ending);
  }

  void flush(Group::Ending ending) {
    if (!events().empty()) commits_.flush(events(), ending);
    discard();
  }

  void discard() {
    if (std::exchange(state_.single.has_incident, false)) commits_.flush_incident();
    cut(0);
    state_.single.mark.reset();
  }

  void cut(std::size_t position) {
    events().resize(std::min(position, events().size()));
    if (position < state_.single.mark) state_.single.mark.reset();
    state_.single.has_earlier_statement = !events().empty();
    state_.statement_start = events().size();
  }

  void forget_transaction() {
    state_.single = {};
    state_.savepoints.clear();
    state_.is_enlisted = false;
  }
};

}  // namespace

std::unique_ptr<Logger> make_single_cache_logger(const LoggerHome& home) {
  return std::make_unique<SingleCacheLogger>(home);
}

}  // namespace replsim
